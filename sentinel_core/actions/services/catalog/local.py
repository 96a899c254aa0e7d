"""Programs whose `remove` or `delete` loses nothing that cannot be had again, or is only a word to them."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        # Installers and version managers.
        "apt apt-get aptitude dpkg dnf yum zypper pacman apk brew port snap flatpak nix nix-env nix-store"
        " winget scoop pip pip3 pipx pipenv conda mamba micromamba pixi pyenv rbenv nvm fnm volta asdf sdk"
        " rustup opam bundle go corepack vcpkg ollama tlmgr jupyter virtualenv pre-commit direnv"
        " ccache watchman pm2 bazel"
        # Test runners, linters, compilers and generators.
        " pytest py.test unittest tox nox jest vitest mocha playwright cypress rspec phpunit ctest ginkgo"
        " gotestsum eslint prettier ruff mypy pylint flake8 black tsc rustc gcc clang cmake ffmpeg magick"
        " meson dune zig ninja ng nest hygen plop"
        # Clients of a cloud's emulator.
        " awslocal tflocal cdklocal samlocal"
        # Programs that take free text, or a program's name.
        " man tldr info apropos whatis pydoc ri perldoc cheat ag ack fzf say espeak notify-send logger"
        " cowsay figlet claude codex gemini copilot aider llm opencode code vim nvim nano emacs"
        " tmux screen zellij defaults gsettings xcrun simctl avdmanager sdkmanager jj stg gt"
        " todo",
        local=True,
        by_verb=False,
    ),
)
