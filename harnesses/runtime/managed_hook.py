"""What the managed launcher starts. Its STATE and POLICY are relative to the home of whoever runs it."""

import posix
import pwd
import sys

# Not HOME, which a host's settings can change. `Locations.for_account` gives the same places.
try:
    home = pwd.getpwuid(posix.geteuid()).pw_dir.rstrip("/")
except KeyError:
    home = posix.environ[b"HOME"].decode().rstrip("/")
sys.argv[1:4] = f"{home}/{sys.argv[1]}", f"{home}/{sys.argv[2]}", home or "/"
posix.environ[b"SENTINEL_SCOPE"] = b"managed " + posix.environ.get(b"SENTINEL_SCOPE", b"")
exec(type(__loader__)("client", __file__[:-15] + "client.py").get_code("client"))  # type: ignore[name-defined]
