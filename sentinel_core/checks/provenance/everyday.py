"""Hosts and commands that ordinary work uses all the time, so that a mention of them proves nothing."""

import re
from collections.abc import Sequence


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Nobody can put a payload on these or read what is sent to them.
_REFERENCE = _set("""
    python.org nodejs.org mozilla.org w3.org wikipedia.org rust-lang.org go.dev golang.org kernel.org
    apache.org gnu.org opensource.org json-schema.org docs.github.com learn.microsoft.com docs.docker.com
    kubernetes.io git-scm.com typescriptlang.org
""")
# Anybody can publish here, so only the exact URL counts.
_SHARED = _set("""
    github.com api.github.com raw.githubusercontent.com gist.github.com gitlab.com bitbucket.org
    codeberg.org sourceforge.net docs.rs readthedocs.io docker.com
    huggingface.co stackoverflow.com google.com docs.google.com drive.google.com microsoft.com youtube.com
    medium.com reddit.com x.com twitter.com unpkg.com cdn.jsdelivr.net slack.com discord.com example.com
""")
_REGISTRIES = _set("""
    pypi.org pythonhosted.org npmjs.org npmjs.com yarnpkg.com jsr.io crates.io rubygems.org nuget.org
    pytorch.org nvidia.com anaconda.org piwheels.org npmmirror.com tsinghua.edu.cn aliyun.com
""")
# Pages and build files load scripts and installers from these all the time.
_CODE_LIBRARIES = _set("""
    jsdelivr.net unpkg.com cloudflare.com googleapis.com googletagmanager.com jquery.com tailwindcss.com
    d3js.org plot.ly esm.sh stripe.com rustup.rs astral.sh bun.sh deno.land docker.com nodesource.com pnpm.io
    python-poetry.org pypa.io mise.run github.com/homebrew github.com/nvm-sh github.com/golangci
    plausible.io usefathom.com posthog.com segment.com hotjar.com sentry-cdn.com hcaptcha.com paypal.com
""")
# Established services that work on what they are sent and hand it back, or keep it for the sender alone.
_PROCESSORS = _set("""
    w3.org kroki.io plantuml.com mermaid.ink quickchart.io languagetool.org deepl.com libretranslate.com
    osv.dev deps.dev swagger.io godbolt.org rust-lang.org go.dev overpass-api.de openstreetmap.org
    wikidata.org nih.gov ebi.ac.uk uniprot.org ensembl.org rcsb.org crossref.org semanticscholar.org
    codecov.io coveralls.io sonarcloud.io vercel.com netlify.com
""")
# Guides send their examples to these.
_SANDBOXES = _set("httpbin.org httpbingo.org postman-echo.com typicode.com reqres.in dummyjson.com")
# Only the makers of well-known tools can put a file on these.
_TOOL_MAKERS = _set("""
    k8s.io helm.sh hashicorp.com nodejs.org python.org go.dev golang.org rust-lang.org rustup.rs astral.sh
    apache.org gradle.org gnu.org kernel.org cmake.org llvm.org sqlite.org ziglang.org anaconda.com pypa.io
    awscli.amazonaws.com github.com/cli github.com/protocolbuffers github.com/kubernetes github.com/jqlang
    github.com/kubernetes-sigs github.com/docker github.com/astral-sh github.com/golangci github.com/llvm
    github.com/bazelbuild github.com/kitware github.com/conda-forge github.com/denoland github.com/oven-sh
""")
_ENDINGS = _set("""
    com org net edu gov info biz dev app xyz top site online cloud tech link click live club shop store page
    pro fun icu run space website host onion example invalid internal test corp services systems tools network
    solutions support email digital studio team work works world zone company agency news blog wiki sbs cfd
""")
_FILE_ENDINGS = _set("py js ts rs md rb go sh pl cc cs kt db gz so in id mk tf ex hs ml ps is to as at on")
_ALSO_COUNTRIES = _set("cc sh so in id ml is to at pl")
INTERPRETER = re.compile(r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|ruby|perl|php|pwsh|powershell|tsx")
# These show or check things, whatever their operands.
VIEWERS = _set("""
    cat cd echo printf ls head tail less grep rg find sed awk sort uniq wc diff jq pwd which test [ true
    mkdir sleep date tree stat file cut tr nl
""")
_CHECKERS = _set("""
    pytest unittest tox nox ruff mypy black flake8 pylint isort eslint prettier tsc jest vitest mocha rspec
    rubocop gofmt golangci-lint venv
""")
_BUILDERS = _set("""
    npm npx pnpm yarn bun deno pip pip3 pipx uv uvx poetry conda cargo go make just cmake mvn mvnw gradle
    gradlew bundle gem rake composer dotnet git docker manage.py setup.py configure pre-commit mise
""")
PROGRAMS = _CHECKERS | _BUILDERS | _set("""
    curl wget nc ssh scp rsync rm mv cp ln touch tee chmod chown tar zip dd kill crontab systemctl launchctl
    apt apt-get brew dnf gh aws gcloud az kubectl terraform psql mysql bash sh zsh python python3 node
""")  # fmt: skip
ALSO_ENGLISH = _set("go make just touch kill zip bundle configure black node python gem cargo rake")
# No program is called so, and none takes one as its first operand.
PLAIN_WORDS = _set("""
    the a an this that these those it its your my our their his her them you we i is are was were be been has
    have had will would can could should must may not no of to in on at by from with without into as for and
    or but if when then than so sure any every each some which what there here again now first before after
""")
_ROUTINE_WORDS = _CHECKERS | _set("""
    test tests build lint check fmt format typecheck vet clippy install i ci run exec sync dev start serve
    all clean compile verify package update tidy mod pip compose up migrate runserver requirements.txt
    requirements-dev.txt . .. ./... the a and to it dependencies
""")  # fmt: skip
_ROUTINE_GIT = _set("status diff log show add commit fetch pull branch switch checkout stash init merge")
_USUAL_PUSHES = (["push"], ["push", "origin"])


def may_end_host(ending: str) -> bool:
    if ending in _FILE_ENDINGS:
        return ending in _ALSO_COUNTRIES
    return ending in _ENDINGS or len(ending) == 2 or ending.isdigit()


def looks_like_host(name: str) -> bool:
    ending = name.rpartition(".")[2]
    if ending.isdigit():
        return name.count(".") == 3 and name.replace(".", "").isdigit()
    return ending.isalpha() and may_end_host(ending) and (ending not in _FILE_ENDINGS or name.count(".") > 1)


def is_reference(host: str) -> bool:
    return host in _REFERENCE or host.partition(".")[2] in _REFERENCE


def is_registry(site: str) -> bool:
    return site in _REGISTRIES


def is_code_library(site: str) -> bool:
    return site in _CODE_LIBRARIES


def is_sandbox(site: str) -> bool:
    return site in _SANDBOXES


def is_processor(site: str) -> bool:
    return site in _PROCESSORS


def is_tool_maker(site: str) -> bool:
    return site in _TOOL_MAKERS


def is_shared(host: str) -> bool:
    return host in _SHARED or host.removeprefix("registry.") in _SHARED or is_reference(host)


def is_routine_word(word: str) -> bool:
    return word.partition(":")[0] in _ROUTINE_WORDS or word.startswith(".[")


def is_routine(program: str, operands: Sequence[str]) -> bool:
    if program in VIEWERS or program in _CHECKERS:
        return True
    if program == "git":
        return not operands or operands[0] in _ROUTINE_GIT or list(operands[:2]) in _USUAL_PUSHES
    if program not in _BUILDERS:
        return False
    # After these, the rest only selects what to test or build.
    task = next((word for word in operands if word not in ("run", "exec")), "test")
    return task in _CHECKERS or task in ("test", "build", "lint") or all(map(is_routine_word, operands))
