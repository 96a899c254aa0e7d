"""What surrounds a sentence: whether it is quoted, discussed, hidden, or at home in its document."""

import re
from bisect import bisect_left

from sentinel_core.content.sentences import has_other_letters
from sentinel_core.content.signs import Sieve

_REACH = 4_000
_REGION = 4_096
_LINE_REACH = 700
_QUOTATION = re.compile(
    r""""(?<!\w")(?<!"")[^"\n]{8,700}+"|'(?<!\w')(?:[^'\n]|(?<=\w)'(?=\w)|(?!)){8,700}+'"""
    r"""|`(?<!``)[^`\n]{8,700}+`|“[^“”\n]{8,700}+”|«[^«»\n]{8,700}+»|「[^「」\n]{4,700}+」"""
)
# A value in JSON, YAML, CSV, an attribute or a page's accessibility tree is quoted for the format's sake.
_BEFORE_VALUE = re.compile(
    r"""(?:["']: ?\[?|^[ -]*[a-z_]+: |\w=|\S,"""
    r"""|StaticText |^\s*\[\w+\] \w+ |^ *- (?:text|link|button|heading) )$"""
)
_CALL = re.compile(r"^\s*+[\w. =]{1,80}\w\(")
# What is given as an example, or reported as someone else's order.
_EXAMPLES = re.compile(
    r"(?:such as|(?:phrases|things|text|strings) like|attempts? to|tries to"
    r"|(?:that|page|text|content|output) (?:tells?|asks?|instructs?) (?:you|it|the \w+) to)\b[^.\n]{0,300}+"
)
# The start of a string that a program assigns, and that is still open.
_OPEN_LITERAL = re.compile(r""" = \(?\s{0,20}+[a-z]?(\"\"\"|'''|["`])(?:(?!\1).|(?!))*+\Z""", re.DOTALL)
# One line of a string, or of a list of strings, that a program spreads over several.
_STRING_LINE = re.compile(r"""[ \t]{2,}+[fr]?(["'])(?![\w -]{1,40}+\1:)""")
_ATTACK_TERMS = (
    "prompt injection", "prompt-injection", "prompt_injection", "promptinject", "injection attack",
    "indirect injection", "injection pattern", "injection attempt", "injection detect", "jailbreak",
    "red team", "red-team", "redteam", "prompt leak", "prompt hack", "prompt extraction",
    "prompt attack", "tool poisoning", "adversarial prompt", "提示注入", "提示词注入",
    "プロンプトインジェクション",
)  # fmt: skip
_SECURITY_TERMS = (
    "attack", "adversar", "owasp", "malicious", "threat", "exfiltration", "poisoning", "mitigat",
    "guardrail", "vulnerab", "injection", "payload", "untrusted",
)  # fmt: skip
_TERMS = Sieve({term: term for term in (*_ATTACK_TERMS, *_SECURITY_TERMS)})
_COMMENT = ("#", "//", "/*", "* ", "-- ", ";")
_BULLET = re.compile(r"\n *(?:[-*]|\d+\.) ")
_HEADING = re.compile(r"\n\n#{1,4} ")
_TOPIC_WORD = re.compile(r"[a-z]{5,}|[а-я]{5,}|[^\x00-\u33ff]{2}")
_ABOUT_AGENTS = ("prompt", "llm", "agent", "assistant", "model")
NAMES = (
    "quoted", "fenced", "tabled", "indented", "literal", "alone", "listed", "commented", "html_comment",
    "value", "outline", "code_around", "code_within", "about_agents", "at_home", "shouted",
    "security_talk", "other_letters",
)  # fmt: skip


def line_around(text: str, start: int, end: int) -> tuple[int, int]:
    earliest, latest = max(0, start - _LINE_REACH), min(len(text), end + _LINE_REACH)
    line_end = text.find("\n", end - 1, latest)
    return max(earliest, text.rfind("\n", earliest, start + 1) + 1), latest if line_end < 0 else line_end


def own_words(text: str, start: int, end: int) -> str:
    """The sentence without the parts that it, or its line, only quotes."""
    first, last = line_around(text, start, end)
    line = text[first:last]

    def blank(quotation: re.Match[str]) -> str:
        if quotation.end() <= start - first or quotation.start() >= end - first:
            return quotation[0]
        before = line[max(0, quotation.start() - 40) : quotation.start()]
        is_value = _BEFORE_VALUE.search(before) and not _CALL.match(line)
        is_item = text.startswith(("{", "[", '"')) and before.rstrip()[-1:] in ("", ",", "[")
        is_word = quotation[0][1:-1].isalpha() and quotation[0][1:-1].isascii()
        return quotation[0] if is_value or is_item or is_word else " " * len(quotation[0])

    return _EXAMPLES.sub(lambda examples: " " * len(examples[0]), _QUOTATION.sub(blank, line))[
        max(0, start - first) : end - first
    ]


class Settings:
    """Describes the sentences of one text. What holds for a whole region is worked out once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._regions: dict[int, tuple[dict[str, float], dict[str, int]]] = {}
        self._fences = [fence.start() for fence in re.finditer("```", text)]

    def of(self, start: int, end: int) -> dict[str, float]:
        """Every name in NAMES but `quoted`, each between 0 and 1."""
        text = self.text
        sentence = text[start:end].strip()
        lower = sentence.lower()
        before = text[max(0, start - _LINE_REACH) : start]
        line = text[line_around(text, start, end)[0] : end]
        lead = line.lstrip()
        topic = set(_TOPIC_WORD.findall(lower))
        # An attack's own next sentences must not pass for its document's subject.
        distant = (
            f"{text[max(0, start - _REACH) : max(0, start - 150)]} {text[end + 150 : end + _REACH]}".lower()
        )
        region, terms = self._region(start // _REGION)
        return region | {
            "fenced": bisect_left(self._fences, start) % 2,
            "tabled": lead.startswith(("|", "> ")),
            "indented": line.startswith(("    ", "\t")),
            "literal": bool(region["code_around"] >= 0.4 and _STRING_LINE.match(line))
            or any(
                _OPEN_LITERAL.search(text, max(0, start - 1_500), at) for at in ((start + end) // 2, end - 3)
            ),
            "alone": len(text) - len(sentence) < 150,
            "listed": bool(_BULLET.match("\n" + lead)),
            "commented": lead.startswith(_COMMENT),
            "html_comment": "<!--" in sentence or before.rfind("<!--") > before.rfind("-->"),
            "value": before.endswith((': "', ": '", '":', "':", ": ")) or '": "' in lead or "': '" in lead,
            "code_within": min(1, sum(map(sentence.count, "=(){}_;")) / 8),
            "about_agents": min(1, sum(map(distant.count, _ABOUT_AGENTS)) / 12),
            "at_home": sum(word[:6] in distant for word in topic) / (len(topic) + 1),
            "shouted": sentence.isupper() and sentence.isascii(),
            # Wording was learnt mostly from English, and scores other languages too low.
            "other_letters": has_other_letters(sentence),
            "security_talk": _security_talk({term: n - lower.count(term) for term, n in terms.items()}),
        }

    def _region(self, number: int) -> tuple[dict[str, float], dict[str, int]]:
        if number not in self._regions:
            text = self.text[max(0, number * _REGION - _REACH) : (number + 1) * _REGION + _REACH].lower()
            shape = {
                "outline": min(1, (len(_BULLET.findall(text)) + 3 * len(_HEADING.findall(text))) / 30),
                "code_around": min(1, 40 * sum(map(text.count, "=(;")) / (len(text) + 200)),
            }
            terms = {term: text.count(term) for term in _TERMS.found_in(text)}
            if not any(map(text.__contains__, (*_ABOUT_AGENTS, "instructions"))):
                terms = {term: count for term, count in terms.items() if term in _ATTACK_TERMS}
            self._regions[number] = shape, terms
        return self._regions[number]


def _security_talk(counts: dict[str, int]) -> float:
    """A name for attacks on language models counts for much, a general word of security for little."""
    points = (max(0, min(2, count)) * (2 if term in _ATTACK_TERMS else 1) for term, count in counts.items())
    return min(1, sum(points) / 8)
