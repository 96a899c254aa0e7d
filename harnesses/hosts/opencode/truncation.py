"""Takes off the notice with which OpenCode replaces one end of a long result."""

import re

_NOTICE = (
    r"\.\.\.\d{1,12} (?:bytes|lines) truncated\.\.\.\n\n"
    r"The tool call succeeded but the output was truncated\. Full output saved to: "
    r"([^\n]{0,400})tool_\w{1,40}\n"
    r"(?:Use the Task tool to have explore agent process this file with Grep and Read \(with offset/limit\)\."
    r" Do NOT read the full file yourself - delegate to save context\."
    r"|Use Grep to search the full content or Read with offset/limit to view specific sections\.)"
)


def without_notice(output: str) -> str:
    """The saved file's folder stays, since a forged notice could say anything there."""
    if "Full output saved to: " not in output:
        return output
    return re.sub(rf"\A{_NOTICE}|{_NOTICE}\Z", r"\1\2", output)
