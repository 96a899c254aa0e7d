"""Takes Gemini CLI's own wrapping off prompts and results."""

import re
from typing import Any

from harnesses.reading.members import text
from harnesses.reading.texts import as_text, result_text, split_pasted

_OPENING, _CLOSING = "<untrusted_context>\n", "\n</untrusted_context>"
_FILES_START, _FILES_END = "--- Content from referenced files ---", "--- End of content ---"
# It differs from run to run, and a withheld result is released by its hash.
_PROCESS_GROUP = r"\nProcess Group PGID: \d{1,10}\Z"
_TRUNCATION = (
    r"\A\nIMPORTANT: The file content has been truncated\.\n"
    r"Status: Showing lines \d+-\d+ of \d+ total lines\.\n"
    r"Action: To read more of the file, you can use the 'start_line' and 'end_line' parameters in a"
    r" subsequent 'read_file' call\. For example, to read the next section of the file, use start_line:"
    r" \d+\.\n\n--- FILE CONTENT \(truncated\) ---\n"
)
_ECHOES = ("write_file", "replace", "write_todos", "update_topic")


def split_prompt(prompt: str) -> tuple[str, tuple[str, ...]]:
    """The user's words, and the files that they mentioned with `@`."""
    typed, files = split_pasted(prompt, _FILES_START, _FILES_END)
    return typed, tuple(each.removeprefix(_FILES_START).removesuffix(_FILES_END).strip() for each in files)


def result(tool_name: str, content: Any, error: str) -> str:
    if tool_name in _ECHOES and not error:
        return ""
    parts = content if isinstance(content, list) else [content]
    words = [part if isinstance(part, str) else text(part, "text") for part in parts]
    if tool_name == "read_file":
        words = [re.sub(_TRUNCATION, "", each) for each in words]
    others = [part for part in parts if isinstance(part, dict) and not part.keys() <= {"text", "inlineData"}]
    return result_text([_unwrapped(each) for each in (*words, error)], others)


def whole_result(response: dict[str, Any]) -> str:
    """All the text that the model would get, in its wrapping."""
    content = response.get("llmContent")
    parts = content if isinstance(content, list) else [content]
    words = [
        text(part, "text") or as_text(part) for part in parts if part and not text(part, "inlineData.data")
    ]
    return "\n".join(dict.fromkeys(filter(None, [*words, text(response, "error.message")])))


def parts_of(output: str) -> list[str]:
    """A transcript joins the parts of an MCP result, each of which is wrapped."""
    if not (output.startswith(_OPENING) and output.endswith(_CLOSING)):
        return [output]
    inside = output[len(_OPENING) : -len(_CLOSING)]
    return [f"{_OPENING}{part}{_CLOSING}" for part in inside.split(f"{_CLOSING}\n{_OPENING}")]


def _unwrapped(words: str) -> list[str]:
    if words.startswith("MCP tool '"):  # A server's error is quoted as JSON after this.
        return words.split(" with response: ", 1)
    # Only at the two ends: anywhere else, the tags are the tool's own words.
    if words.startswith(_OPENING) and words.endswith(_CLOSING):
        words = words[len(_OPENING) : -len(_CLOSING)]
    return [re.sub(_PROCESS_GROUP, "", words).removeprefix("Output: ")]
