"""The `[rules]` table: changed decisions, the user's own rules, and exceptions."""

import re
import shlex
from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from sentinel_core.policy.section import Section, plain
from sentinel_core.rules import BUILT_IN
from sentinel_core.verdict import Decision

Setting = Literal["off", "warn", "review", "block"]
Access = Literal["read", "write", "delete"]
DECISIONS = {"warn": Decision.DEFER, "review": Decision.REVIEW, "block": Decision.BLOCK}
# There is nothing to except: a fault has to be mended, and the judge has no operand.
NOT_ALLOWABLE = ("failure.", "judge.", "policy.")
# The ids of the system policy's own rules, which a file that is being read may name too.
SYSTEM_RULES: ContextVar[tuple[str, ...]] = ContextVar("system_rules", default=())
_ODD_SPACE = re.compile(r"(?<!\[ )[^\S ]")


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
        force_setattr(self, "command", plain(self.command))
        force_setattr(self, "destination", plain(self.destination))
        # A file's name may really hold an odd space, so the pattern takes either.
        force_setattr(self, "path", _ODD_SPACE.sub(r"[ \g<0>]", self.path.strip()))
        given = [value for value in (self.command.strip(), self.path, self.destination) if value]
        if len(given) != 1:
            raise ValueError(f"rule {self.id} needs exactly one of `command`, `path` and `destination`")
        _check_words(self.command)


class Exemption(Section, frozen=True):
    """Lets one rule pass where every condition that is given holds."""

    rule: str
    command: str = ""
    target: str = ""
    project: str = ""
    note: str = ""
    # Stands for `command` where `sentinel allow ID` could no longer find its text.
    command_hash: str = ""

    def __post_init__(self) -> None:
        force_setattr(self, "command", self.command.replace("\N{NO-BREAK SPACE}", " "))
        if not (self.command.strip() or self.command_hash or self.target or self.project):
            raise ValueError(f"the exception to {self.rule} needs a `command`, a `target` or a `project`")
        _check_words(self.command)

    @property
    def scope(self) -> str:
        conditions = (
            ("for `{}`", self.command),
            ("for the one command with the hash {}", self.command_hash),
            ("on {}", self.target),
            ("in {}", self.project),
        )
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
        # A custom rule may share a built-in one's id, or an upgrade that adds a rule could break a policy.
        known = [*BUILT_IN, *SYSTEM_RULES.get(), *(rule.id for rule in self.custom)]
        for name in (*self.decisions, *(exception.rule for exception in self.exceptions)):
            if name not in known:
                import difflib

                nearest = difflib.get_close_matches(name, known, 1, 0.0)[0]
                raise ValueError(f"there is no rule {name!r}; the nearest is {nearest!r}")

    def decision_for(self, rule_id: str, default: Decision) -> Decision | None:
        """None if the rule is off."""
        setting = self.decisions.get(rule_id)
        return DECISIONS.get(setting) if setting else default

    def tightened_by(self, project: "RuleSettings") -> "RuleSettings":
        """These settings plus whatever in a project's file is stricter."""
        if not (project.decisions or project.custom):
            return self
        stricter = {
            name: setting for name, setting in project.decisions.items() if self._is_stricter(name, setting)
        }
        added = tuple(replace(rule, from_project=True) for rule in project.custom)
        return RuleSettings(self.decisions | stricter, self.custom + added, self.exceptions)

    def guards(self, rule_id: str) -> bool:
        return rule_id in BUILT_IN or any(rule.id == rule_id for rule in self.custom)

    def above_floor(self, floor: "RuleSettings", can_except: Callable[[str], bool]) -> "RuleSettings":
        """The floor's settings, plus those of these that are stricter or that it lets the user loosen."""

        def is_free(rule_id: str) -> bool:
            return not floor.guards(rule_id) or can_except(rule_id)

        decisions = {
            name: setting
            for name, setting in self.decisions.items()
            if is_free(name) or floor._is_stricter(name, setting)
        }
        exceptions = tuple(each for each in self.exceptions if is_free(each.rule))
        return RuleSettings(
            floor.decisions | decisions, floor.custom + self.custom, floor.exceptions + exceptions
        )

    def _is_stricter(self, rule_id: str, setting: Setting) -> bool:
        defaults = [DECISIONS[rule.decision] for rule in self.custom if rule.id == rule_id]
        if rule_id in BUILT_IN:
            defaults.append(BUILT_IN[rule_id].decision)
        if setting == "off" or not defaults:
            return False
        current = (self.decision_for(rule_id, default) for default in defaults)
        return all(each is None or DECISIONS[setting].strictness > each.strictness for each in current)


def _check_words(command: str) -> None:
    try:
        shlex.split(command)
    except ValueError as error:
        raise ValueError(f"`command` has an unclosed quote or a trailing backslash: {command!r}") from error
