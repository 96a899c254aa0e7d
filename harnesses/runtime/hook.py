"""What the launcher starts. A script is compiled on every run, so this one runs the client's cached code."""

# `__loader__` is at hand, where an import would first search the path and load two packages.
exec(type(__loader__)("client", __file__[:-7] + "client.py").get_code("client"))  # type: ignore[name-defined]
