"""Renders the templates that plugins and the launcher declare."""

from functools import cache, partial
from importlib.resources import files

import jinja2

from harnesses import quoting
from harnesses.host import Host, OwnFile, SharedFile, Site
from harnesses.runtime import launcher, scoped
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations


def render(
    file: OwnFile | SharedFile, locations: Locations, host: Host | None = None, site: Site | None = None
) -> str:
    variables = {**launcher.variables(locations), "host": host, "site": site, **file.variables}
    scope = variables["scope"] = site.scope if site else "user"
    if scope == "managed":
        variables["standby"] = str(locations.standby)
    elif scope == "project":
        variables["windows"] = False
    if host:
        variables["hook_command"] = partial(scoped.command, host, scope, variables)
    try:
        return _environment().get_template(file.template).render(variables)
    except jinja2.TemplateError as error:
        cause = f"{type(error).__name__}: {error}"
        raise SentinelError(f"the template {file.template} is broken ({cause}); tell its author") from error


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(quoting.FILTERS)
    return environment


def _source(name: str) -> str | None:
    package, _, path = name.rpartition(":")
    resource = files(package or "templates").joinpath(path)
    return resource.read_text(encoding="utf-8") if resource.is_file() else None
