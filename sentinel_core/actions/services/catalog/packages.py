"""Package managers and build tools: releasing a package, and taking one back."""

from typing import Any

from sentinel_core.actions.services.program import Program


def _tool(names: str, publishes: str = "publish", rule: str = "package.withdraw", **more: Any) -> Program:
    return Program(names, rule, False, publishes=publishes, **more)


PROGRAMS = (
    _tool(
        "npm pnpm yarn bun",
        "publish, npm publish, workspace * publish, workspaces foreach ... publish",
        valued="-w --workspace --filter -C --prefix --cwd --tag --access",
        runs_tasks=True,
        registry_option="--registry",
        withdraws="unpublish|deprecate, owner|dist-tag|org rm|remove, token revoke|delete, access revoke,"
        " team destroy",
        weakens="owner add, access public, access set status=public|mfa=none",
        prints_secret="token create, config get *_authtoken|*_auth|*_password|npmauthtoken",
    ),
    _tool(
        "cargo",
        "publish, +* publish, release --execute|-x, workspaces|ws publish",
        harmless="publish -n, yank --undo",
        withdraws="yank, owner -r|--remove",
    ),
    _tool("uv poetry pdm hatch flit rye changeset changesets jsr ovsx wasm-pack"),
    _tool("lerna deno rush", runs_tasks=True),
    _tool("twine", "upload", harmless="-r=testpypi|--repository=testpypi|--repository-url=*test.pypi*"),
    _tool("maturin", "publish|upload"),
    _tool("setup.py conan cabal stack luarocks anaconda", "... upload"),
    _tool("gem", "push", withdraws="yank, owner -r|--remove"),
    _tool(
        "mvn mvnw",
        "... deploy|deploy:*|release:perform|nexus-staging:release|jib:build",
        rule="database.reset",
        destroys="... flyway:clean|liquibase:dropall",
        valued="-pl -P --projects -f -rf",
    ),
    _tool(
        "gradle gradlew",
        "... publish|*:publish|publish*|*:publish*|uploadarchives|closeandrelease* !*tomavenlocal",
        valued="-x --exclude-task --tests --task",
        harmless="-m, tasks",
        rule="database.reset",
        destroys="... flywayclean|*:flywayclean|dropall|liquibasedropall",
    ),
    _tool(
        "sbt lein mill", "... publish|+publish|publishsigned|+publishsigned|deploy|ci-release|sonatyperelease"
    ),
    _tool(
        "dotnet nuget choco",
        "nuget push, push",
        withdraws="nuget delete, delete",
        runs="tool run",
        rule="database.reset",
        destroys="ef database drop, ef database update 0",
    ),
    _tool("dart flutter", "pub publish", harmless="-n"),
    _tool("pod", "trunk|repo push", withdraws="trunk delete|deprecate"),
    _tool("vsce", withdraws="unpublish"),
    _tool("ansible-galaxy", "collection publish"),
    _tool("goreleaser", "release !--snapshot|--skip-publish|--skip=*publish*"),
    _tool(
        "semantic-release release-it np",
        "!version|changelog|generate-config !-d|--version|--no-publish|--no-npm",
    ),
    _tool("fastlane", "deliver|supply|upload_to_app_store|upload_to_play_store", withdraws="match nuke"),
    _tool("snapcraft dput", "upload|release|ppa:*"),
    _tool("make just task mise invoke inv fab poe nx turbo", "release publish", runs_tasks=True),
    _tool("composer", "release publish", runs_tasks=True, runs="exec"),
)
