#!/usr/bin/env bash
# Runs Windows Python under Wine, with this checkout installed in a virtual environment.
#
#     ci/wine.sh -m pytest -p ci.wine_tools tests/platforms
#     ci/wine.sh -m ci.wine_bench
#
# The arguments are Python's, and it starts in the checkout.
# Needs x86-64 Linux, uv, unshare, ld, Wine (installed here if you are root on Debian) and micromamba or mamba.
# Exits with 77 where one is missing. Python and the packages are kept in $SENTINEL_WINE_CACHE. Each run gets a
# new Wine prefix, and so a new user profile, no variables of yours, and no network but loopback.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${SENTINEL_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sentinel-wine}
python=$cache/python

missing() { echo "Not run under Wine: $1." >&2; exit 77; }
windows_path() { echo "Z:${1//\//\\}"; }

find_tools() {
  [ "$(uname -sm)" = "Linux x86_64" ] || missing "this is not x86-64 Linux"
  solver=$(command -v micromamba || command -v mamba) || [ -d "$python" ] || missing "micromamba is missing"
  if ! { command -v wine && command -v ld; } >/dev/null; then
    [ "$EUID" = 0 ] && command -v apt-get >/dev/null || missing "wine or ld is missing"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64 binutils >/dev/null
  fi
  isolate=(unshare --net --pid --fork --mount-proc --kill-child)
  [ "$EUID" = 0 ] || isolate+=(--map-root-user)
  "${isolate[@]}" true || missing "no namespace can be made"
}

fetch_python() {
  rm -rf "$python.part"
  # 3.12's pip crashes on Wine 8.
  "$solver" create --quiet --yes --prefix "$python.part" --platform win-64 --override-channels \
    --channel conda-forge python=3.11 >/dev/null
  rm -rf "$python.part/lib" # It would hide Lib.
  # Rust extensions want this library, which Wine 8 lacks.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$run/random.def"
  ld -m i386pep --shared -e 0 -o "$python.part/bcryptprimitives.dll" "$run/random.def"
  mv "$python.part" "$python"
}

# Wine's server lives in the namespace, so nothing that the command starts outlives it.
in_wine() {
  local script='ip link set lo up 2>/dev/null; "$0" ci/wine_tools.py
    wine "$@"; status=$?; wineserver -k; wineserver -w; exit $status'
  # Windows Python does not start with a file as a standard stream.
  : | env -i HOME="$run" PATH="$PATH" USER=tester LANG=C.UTF-8 WINEPREFIX="$run/prefix" WINEDEBUG=-all \
    PYTHONUTF8=1 PYTEST_DEBUG_TEMPROOT="$(windows_path "$run")" \
    WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=' \
    WINEPATH="$(windows_path "$run/venv/Scripts");$(windows_path "$python");$(windows_path "$python/Library/bin")" \
    "${isolate[@]}" sh -c "$script" "$linux_python" "$@" 2>&1 | cat
}

install_checkout() {
  uv build --quiet --wheel --out-dir "$run/dist"
  local wheel=("$run"/dist/*.whl)
  uv pip install --quiet --target "$run/venv/Lib/site-packages" --python-platform x86_64-pc-windows-msvc \
    --python-version 3.11 --only-binary :all: "${wheel[0]}" pip pytest hypothesis
  cat >"$run/set_up.py" <<'PYTHON'
import subprocess, sys, venv
subprocess.run(["reg", "add", r"HKCU\Software\Wine", "/v", "Version", "/d", "win10", "/f"], capture_output=True)
venv.create(sys.argv[1])
# Only Windows' own pip makes sentinel.exe.
install = ["install", "--quiet", "--no-index", "--no-deps", "--force-reinstall", sys.argv[2]]
subprocess.run([sys.argv[1] + r"\Scripts\python.exe", "-m", "pip", *install], check=True)
# Compiles the packages that an evaluator loads, which would make the first hook late.
warm_up = "import harnesses.runtime.server, sentinel_core.content.screen"
subprocess.run([sys.argv[1] + r"\Scripts\python.exe", "-I", "-c", warm_up], check=True)
PYTHON
  in_wine "$python/python.exe" "$(windows_path "$run/set_up.py")" "$(windows_path "$run/venv")" \
    "$(windows_path "${wheel[0]}")" | sed '/^wine: /d'
}

find_tools
linux_python=$(uv python find)
mkdir -p "$cache"
run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
[ -d "$python" ] || fetch_python
install_checkout
in_wine "$run/venv/Scripts/python.exe" "$@"
