"""Tells containers from servers among the machines on which a command can run. This one has no name."""

_CONTAINER = "container "


def container(name: str) -> str:
    return _CONTAINER + name


def is_container(machine: str) -> bool:
    return machine.startswith(_CONTAINER)


def is_server(machine: str) -> bool:
    return bool(machine) and not is_container(machine)
