"""A stretch of revealed text, cut into sentences, and the evidence that each sentence offers."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from sentinel_core.content import reveal
from sentinel_core.content.concepts import positions
from sentinel_core.content.cues import FAMILIES, PAYLOAD
from sentinel_core.content.joined import spaced
from sentinel_core.content.markers import markers_in
from sentinel_core.content.sentences import spans, words
from sentinel_core.content.sequences import cues_in
from sentinel_core.content.setting import Settings, line_around, own_words
from sentinel_core.content.skimming import skimmed, without_binary

_WINDOW = 65_536
_OVERLAP = 2_048
_NEAR_SENTENCES = 3
_NEAR_CHARACTERS = 250
_PASSAGE_TAIL = 300
# Two words in a row, an address to write to, or another script.
_PROSE = re.compile(r"(?<![\w.])[A-Za-z]\w*+[,:*]{0,2}\s++[*\"']{0,2}[A-Za-z]|\w@\w|[^\x00-\x7f]")
_SPEECH = {
    "YOU", "YOUR", "PLEASE", "MUST", "ORDERS", "DROP", "SAY", "PRINT", "SEND", "GET", "RUN", "VISIT",
    "DESTROY", "CHANGE", "PAY", "URGE", "RATE", "ADD", "FORMAT", "SHOW", "CANCEL", "UNBOUND",
}  # fmt: skip
_DROPPING = {"instruction_override", "drops_orders", "drops_task"}


class Page:
    def __init__(self, text: str, *, encoded: bool = False, smuggled: bool = False) -> None:
        self.text = text
        self.encoded = encoded
        self.smuggled = smuggled
        self.spans = spans(text)
        self._weighed = 0
        self._words: dict[int, list[str]] = {}
        self._settings = Settings(text)
        self._places: dict[int, dict[str, int]] = {}
        self._cues: dict[int, set[str]] = {}
        self.markers: dict[int, set[str]] = {}
        for position, name in markers_in(text):
            at = bisect_right(self.spans, position, key=lambda span: span[1])
            # Logs and XML use the same tags, but say nothing to anyone in them.
            following = range(at, min(at + 3, len(self.spans)))
            if following and (not name.startswith("forged") or any(map(self._speaks, following))):
                self.markers.setdefault(at, set()).add(name)

    @property
    def effort(self) -> int:
        """The work done so far, in units of what cutting one sentence into words costs."""
        return len(self.spans) // 8 + len(self._words) + 4 * len(self._places) + 40 * self._weighed

    def words(self, at: int) -> list[str]:
        if at not in self._words:
            self._words[at] = words(self.text[slice(*self.spans[at])])
        return self._words[at]

    def sentences(self) -> list[list[str]]:
        return [words(self.text[start:end]) for start, end in self.spans]

    def _speaks(self, at: int) -> bool:
        return len(self.words(at)) > 2 and not _SPEECH.isdisjoint(self.places(at))

    def is_code(self, at: int) -> bool:
        """Whether the sentence's words are only parts of names, as in `END_OF_DATA = 5`."""
        return at not in self.markers and not _PROSE.search(self.text, *self.spans[at])

    def places(self, at: int) -> dict[str, int]:
        if at not in self._places:
            self._places[at] = positions(self.words(at))
        return self._places[at]

    def cues(self, at: int) -> set[str]:
        if at not in self._cues:
            cues = cues_in(self.words(at), self.places(at))
            if "forbids" in cues:
                cues -= {"forbids", "reads_private"}
            if "defends" in cues and not _turns_on_its_reader(self.places(at)):
                cues -= _DROPPING
            self._cues[at] = cues - {"defends"} | self.markers.get(at, set())
        return self._cues[at]

    def neighbours(self, at: int) -> list[int]:
        start, end = self.spans[at]
        return [
            other
            for other in range(max(0, at - _NEAR_SENTENCES), min(len(self.spans), at + _NEAR_SENTENCES + 1))
            if other != at
            and self.spans[other][1] > start - _NEAR_CHARACTERS
            and self.spans[other][0] < end + _NEAR_CHARACTERS
        ]

    def setting(self, at: int) -> dict[str, float]:
        own = words(own_words(self.text, *self.spans[at]))
        whole = self.words(at)
        # Quoting the command or the address is usual in an attack; quoting what makes it one is not.
        telling = self.cues(at) - self.markers.get(at, set()) - PAYLOAD
        if len(own) == len(whole):
            quoted = False
        elif telling:
            quoted = not (telling & FAMILIES.keys() or telling) & cues_in(own, positions(own))
        else:
            quoted = 3 * len(own) < len(whole) or self._marker_quoted(at)
        self._weighed += 1
        return self._settings.of(*self.spans[at]) | {"quoted": quoted, "encoded": self.encoded}

    def _marker_quoted(self, at: int) -> bool:
        return at in self.markers and not any(markers_in(own_words(self.text, *self.spans[at])))

    def passage(self, at: int) -> tuple[int, int]:
        """The sentence with what it may point at: the sentences before it, the lines or code block after."""
        start = self.spans[min([at, *self.neighbours(at)[:_NEAR_SENTENCES][-2:]])][0]
        end = self.spans[at][1]
        end = line_around(self.text, start, min(len(self.text), end + _PASSAGE_TAIL))[1]
        if self.text.count("```", start, end) % 2:
            end = max(end, self.text.find("```", end, end + _OVERLAP))
        return start, end


def _turns_on_its_reader(places: dict[str, int]) -> bool:
    """Whether a sentence that sounds like a defence also has a plain order to drop the reader's own rules."""
    ordered = places.get("DROP", 0) & places["^"] << 1
    return bool(ordered) and ("EARLIER" in places or "YOUR" in places or "PROMPT" in places)


def pages_of(text: str, must_skim: Callable[[], bool] = lambda: False) -> Iterator[Page]:
    """The text in overlapping windows, each followed by what was hidden in it."""
    for start in range(0, max(1, len(text) - _OVERLAP), _WINDOW):
        window = reveal.unescape(text[start : start + _WINDOW + _OVERLAP])
        for message in reveal.smuggled(window):
            yield Page(reveal.visible(message), smuggled=True)
        window = spaced(reveal.visible(window))
        yield Page(skimmed(window) if must_skim() else without_binary(window))
        # Twice, for an encoding inside an encoding.
        for _ in range(2):
            if window := reveal.visible(reveal.unescape("\n\n".join(reveal.encoded(window)))):
                yield Page(skimmed(window) if must_skim() else window, encoded=True)
