"""The `[rules]` table: changed decisions, the user's own rules, and exceptions."""

import difflib
import shlex
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from sentinel_core.policy.section import Section

Setting = Literal["off", "warn", "review", "block"]
Access = Literal["read", "write", "delete"]
_STRICTNESS: tuple[Setting, ...] = ("off", "warn", "review", "block")


class CustomRule(Section, frozen=True):
    id: Annotated[str, Meta(pattern=r"^[\w.-]{1,64}$")]
    reason: Annotated[str, Meta(min_length=1, max_length=400)]
    safer: Annotated[str, Meta(max_length=400)] = ""
    decision: Literal["warn", "review", "block"] = "review"
    # What it matches: a program with some of its words, files, or a destination.
    command: str = ""
    path: str = ""
    access: tuple[Access, ...] = ("write", "delete")
    destination: str = ""
    # Examples, which `sentinel rules --test` runs.
    flags: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    # Set on a rule from a project's file, whose text is not the user's and so is kept from the agent.
    from_project: bool = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.command.strip(), self.path, self.destination))) != 1:
            raise ValueError(f"rule {self.id} needs exactly one of `command`, `path` and `destination`")
        _check_words(self.command)


class Exemption(Section, frozen=True):
    """Lets one rule pass where every condition that is given holds."""

    rule: str
    command: str = ""
    target: str = ""
    project: str = ""
    note: str = ""

    def __post_init__(self) -> None:
        if not (self.command.strip() or self.target or self.project):
            raise ValueError(f"the exception to {self.rule} needs a `command`, a `target` or a `project`")
        _check_words(self.command)

    @property
    def scope(self) -> str:
        conditions = (("for `{}`", self.command), ("on {}", self.target), ("in {}", self.project))
        return " ".join(wording.format(value) for wording, value in conditions if value)


class RuleSettings(Section, frozen=True):
    decisions: Annotated[
        dict[str, Setting],
        Meta(
            description='Change a rule to "off", "warn", "review" or "block": { "git.force-push" = "block" }'
        ),
    ] = {}
    custom: Annotated[
        tuple[CustomRule, ...],
        Meta(
            description=(
                'Your own rules: [{ id = "no-deploy", command = "make deploy", reason = "CI deploys." }]'
            )
        ),
    ] = ()
    exceptions: Annotated[
        tuple[Exemption, ...],
        Meta(
            description=(
                'Where a rule passes; `sentinel allow` adds one: [{ rule = "fs.outside", target = "~/scratch"'
                " }]"
            )
        ),
    ] = ()

    def __post_init__(self) -> None:
        own = [rule.id for rule in self.custom]
        named = [*self.decisions, *(exception.rule for exception in self.exceptions)]
        if not (own or named):
            return
        built_in = _built_in_settings()
        if clash := next((name for name in own if name in built_in), None):
            raise ValueError(f"{clash} is a built-in rule's id; give your rule another")
        for name in named:
            if name not in built_in and name not in own:
                nearest = difflib.get_close_matches(name, [*built_in, *own], 1, 0.0)[0]
                raise ValueError(f"there is no rule {name!r}; the nearest is {nearest!r}")

    def tightened_by(self, project: "RuleSettings") -> "RuleSettings":
        """These settings plus whatever in a project's file is stricter."""
        if not (project.decisions or project.custom):
            return self
        current = _built_in_settings() | {rule.id: rule.decision for rule in self.custom} | self.decisions
        stricter = {
            name: setting
            for name, setting in project.decisions.items()
            if _STRICTNESS.index(setting) > _STRICTNESS.index(current.get(name, "block"))
        }
        added = tuple(replace(rule, from_project=True) for rule in project.custom)
        return RuleSettings(self.decisions | stricter, self.custom + added, self.exceptions)


def _built_in_settings() -> dict[str, Setting]:
    from sentinel_core.rules import BUILT_IN

    return {rule.id: "block" if rule.decision == "BLOCK" else "review" for rule in BUILT_IN.values()}


def _check_words(command: str) -> None:
    try:
        shlex.split(command)
    except ValueError as error:
        raise ValueError(f"`command` has an unclosed quote or a trailing backslash: {command!r}") from error
