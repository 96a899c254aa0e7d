"""Renders a summary as one HTML page, which has no script and loads nothing."""

import math
from importlib.resources import files

import jinja2
from markupsafe import Markup

from installers.report import wording
from installers.report.outcomes import OUTCOMES
from installers.report.summary import Summary
from sentinel_core.support.display import printable
from sentinel_core.version import __version__


def render(summary: Summary, mode: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(
            lambda name: files("templates").joinpath("report", name).read_text("utf-8")
        ),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "scale": _scale}
    return environment.get_template("page.html.j2").render(
        summary=summary, mode=mode, wording=wording, version=__version__, findings=OUTCOMES[:-1]
    )


def _visible(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


def _scale(highest: int) -> int:
    """A round and even number at the top of an axis."""
    unit = 10 ** int(math.log10(max(highest, 1)))
    return int(next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= max(highest, 2)))
