"""Gets at the text that the model would read in a result or a prompt."""

import json
import re
from collections.abc import Iterator
from typing import Any

_MEDIA = ("image", "audio", "image_url", "input_image", "media")
_BASE64 = r"[A-Za-z0-9+/=]*"
_DATA_URL = r"data:(image/\w{1,9}|application/pdf);base64," + _BASE64
_MOST_ENCODINGS = 4


def result_text(*values: Any) -> str:
    """Each decoded string once: hosts carry the same output in several fields."""
    strings = (string.strip("\n") for string in _strings(values, _MOST_ENCODINGS))
    return "\n".join(dict.fromkeys(filter(None, strings)))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def parsed(text: str) -> Any:
    """The value of a JSON text, or the text itself."""
    try:
        return json.loads(text, object_pairs_hook=_keep_repeats) if text.lstrip()[:1] in '{["' else text
    except (ValueError, RecursionError):
        return text


def block_text(content: Any) -> str:
    """The words of a message, whose content is a string or a list of blocks."""
    if isinstance(content, list):
        texts = (
            block.get("text") for block in content if isinstance(block, dict) and block.get("type") == "text"
        )
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def without_line_numbers(text: str, separator: str) -> str:
    """They would split a sentence that runs over two lines."""
    return re.sub(rf"(?m)^ {{0,8}}\d{{1,9}}{re.escape(separator)}", "", text)


def split_pasted(
    prompt: str, opening: str = '<file name="', closing: str = "</file>"
) -> tuple[str, tuple[str, ...]]:
    """The user's words, and what the host pasted among them.

    The cut is at the last closing tag, since a file can hold one of its own.
    """
    start, end = prompt.find(opening), prompt.rfind(closing)
    if not 0 <= start < end:
        return prompt, ()
    end += len(closing)
    return (prompt[:start] + prompt[end:]).strip(), (prompt[start:end],)


def local_path(location: str) -> str:
    """A path, or the one that a `file://` URL names."""
    if not location.startswith("file://"):
        return location
    from urllib.parse import urlsplit
    from urllib.request import url2pathname  # Slow to import.

    return url2pathname(urlsplit(location).path)


def _strings(value: Any, encodings: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
        # Escapes hide words and line ends from the screen. JSON without any is readable as it stands.
        if encodings and "\\" in value and (inner := parsed(value)) is not value:
            yield from _strings(inner, encodings - 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item, encodings)
    elif isinstance(value, dict):
        for key, item in value.items():
            if _is_markup(value, key, item):
                continue
            if len(key) > 32 or not key.isidentifier():  # A tool can speak through a key as well.
                yield key
            yield from _strings(item, encodings)


def _is_markup(block: dict[str, Any], key: str, item: Any) -> bool:
    if key == "type":
        return item == "text" or item in _MEDIA
    if not isinstance(item, str):
        return False
    if key == "blob" or (key == "data" and block.get("type") in _MEDIA) or block.get("encoding") == "base64":
        return bool(re.fullmatch(_BASE64, item))
    return item.startswith("data:") and bool(re.fullmatch(_DATA_URL, item))


def _keep_repeats(pairs: list[tuple[str, Any]]) -> Any:
    """The model reads both values of a repeated key."""
    members = dict(pairs)
    return members if len(members) == len(pairs) else [dict([pair]) for pair in pairs]
