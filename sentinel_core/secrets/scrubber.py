"""The one scrubber. Run it before cutting a text: half a secret is no longer recognised."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sentinel_core.secrets import CREDENTIAL, PRIVATE, REDACTED, SIGHTED, naming, passwords, shapes
from sentinel_core.secrets.learned import Learned
from sentinel_core.store.conversation import Conversation
from sentinel_core.support.lazy import cached_property

_SHORTEST = 6
_LONGEST_CALL = 16_384
_QUOTING = re.compile(r"""\\(.)|["']""")
_NAME = re.compile(r"[a-z_]+")


class Scrubber:
    """Knows the values that the conversation had learned when it was first used.

    It also knows the passwords in `call`, the texts of the call at hand. A finding quotes their words
    without the quotes and options that show them to be passwords.
    """

    def __init__(
        self,
        environment: Mapping[str, str],
        conversation: Conversation | None = None,
        call: Iterable[str] = (),
    ) -> None:
        self._environment = environment
        self._call = call
        self._conversation = conversation

    def text(self, text: str, limit: int | None = None) -> str:
        """With a limit, only that many characters from the start, at no cost for the rest."""
        return self.ends(text, len(text) if limit is None else limit, 0)

    def ends(self, text: str, head: int = 250, tail: int = 150) -> str:
        """Scrub and cut in one step, which costs nothing for the middle that is left out."""
        if (omitted := len(text) - head - tail) <= 0:
            return self._part(text, 0, len(text))
        last = f" … {self._part(text, len(text) - tail, len(text))}" if tail else ""
        return f"{self._part(text, 0, head)} … ({omitted} more characters){last}"

    def value(self, value: Any, head: int | None = None, tail: int = 0) -> Any:
        """A copy of a JSON value with every string scrubbed, and nothing left under a secret's name.

        With `head`, each string is also cut to its ends.
        """
        if isinstance(value, str):
            return self.ends(value, len(value) if head is None else head, tail)
        if isinstance(value, list | tuple):
            return [self.value(item, head, tail) for item in value]
        if isinstance(value, dict):
            return {
                self.text(str(key)): REDACTED if _hides(str(key), item) else self.value(item, head, tail)
                for key, item in value.items()
            }
        return value

    def _part(self, text: str, first: int, stop: int) -> str:
        """Searches past both edges, for a secret that lies across one."""
        if len(text) < _SHORTEST:
            return text[first:stop]
        offset = max(0, first - naming.MAX_LENGTH)
        text, done, stop = text[offset : stop + naming.MAX_LENGTH], first - offset, stop - offset
        pieces: list[str] = []
        for start, end in sorted(self._spans(text)):
            if start < stop and end > done:
                if start >= done or not pieces:
                    pieces += [text[done:start], REDACTED]
                done = end
        return "".join([*pieces, text[done:stop]])

    def _spans(self, text: str) -> Iterator[shapes.Span]:
        yield from shapes.spans(text)
        yield from passwords.spans(text)
        for value in (*self._environment_values, *self._call_values):
            if value in text:
                yield from (match.span() for match in re.finditer(re.escape(value), text))
        if self._learned:
            yield from self._learned.spans(text)

    @cached_property
    def _environment_values(self) -> list[str]:
        return [
            value.strip()
            for name, value in self._environment.items()
            if len(value.strip()) >= naming.MIN_LENGTH
            and name != "PWD"
            and naming.hints_at_secret(name)
            and (
                not naming.is_ordinary(value) or (naming.names_password(name) and not naming.stands_in(value))
            )
        ]

    @cached_property
    def _call_values(self) -> set[str]:
        text = "\n".join(self._call)[:_LONGEST_CALL]
        written = {text[start:end] for start, end in (*shapes.spans(text), *passwords.spans(text))}
        unquoted = {_QUOTING.sub(r"\1", value) for value in written}
        # A plain word may be the name of what is at stake as well, as `postgres` often is.
        return {
            value for value in written | unquoted if len(value) >= _SHORTEST and not _NAME.fullmatch(value)
        }

    @cached_property
    def _learned(self) -> Learned | None:
        return Learned(self._conversation, CREDENTIAL, SIGHTED, PRIVATE) if self._conversation else None


def _hides(key: str, value: Any) -> bool:
    return value not in (None, "", True, False) and (
        naming.names_secret_alone(key) or naming.names_password(key)
    )
