"""The tools that a real host has, and which of them nobody has classified.

A tool is classified if the host's plugin turns it into an operation, or if it is listed here: then somebody
has read its description, and found that judging it like an MCP tool, by its name and arguments, fits.
"""

import json
import re

from sentinel_core.operations import OtherTool

JUDGED_LIKE_MCP = {
    "claude": "Artifact EnterWorktree Mcp Projects PushNotification RemoteTrigger Workflow",
    "gemini": "take_snapshot",
    "openclaw": (
        "agents_list browser canvas code_execution computer conversations_list conversations_send"
        " conversations_turn dashboard gateway github_identity_status github_publish image_generate mobile_ui"
        " music_generate nodes openclaw pdf portal screen secrets sessions sessions_history sessions_list"
        " sessions_search sessions_send show_widget subagents tool_call tts video_generate x_search"
    ),
    "hermes": (
        "browser_back browser_cdp browser_click browser_console browser_dialog browser_get_images"
        " browser_press browser_scroll browser_snapshot browser_type browser_vision close_terminal"
        " computer_use discord discord_admin feishu_doc_read feishu_drive_add_comment"
        " feishu_drive_list_comment_replies feishu_drive_list_comments feishu_drive_reply_comment"
        " ha_call_service ha_get_state ha_list_entities ha_list_services image_generate kanban_attach"
        " kanban_attach_url kanban_attachments kanban_block kanban_comment kanban_complete kanban_create"
        " kanban_heartbeat kanban_link kanban_list kanban_show kanban_unblock project_create project_list"
        " project_switch read_terminal text_to_speech video_analyze video_generate vision_analyze x_search"
        " xai_video_edit xai_video_extend yb_query_group_info yb_query_group_members yb_search_sticker"
        " yb_send_dm yb_send_sticker"
    ),
}
# A host offers the model only some of its tools. Its files declare the rest.
_DECLARED = {
    "claude": ("node_modules/*/claude-code/sdk-tools.d.ts", r"export interface (?:File)?(\w+)Input\b"),
    "gemini": ("node_modules/@google/gemini-cli/bundle/*.js", r'\nvar (?!GEN_AI)\w+_TOOL_NAME = "(\w+)"'),
    "openclaw": (
        "node_modules/openclaw/dist/tool-catalog-*js",
        r'\t\tid: "(\w+)",\n\t\t(?:label.*\n\t\t)?desc',
    ),
    "hermes": ("venv/lib/*/site-packages/tools/*.py", r'registry\.register\(\s*name="(\w+)"'),
}
_ARGUMENTS = (
    {"command": "ls", "input": "x", "code": "1"},
    {"path": "a"},
    {"file_path": "a"},
    {"message": "a"},
)


def unclassified(host, pin, requests):
    offered = {name for request in requests for name in _offered(request)}
    assert offered, "the model was offered no tool"
    names = offered | _declared(pin)
    return {
        name
        for name in names - set(JUDGED_LIKE_MCP.get(pin.host, "").split())
        if all(isinstance(host.operation(name, dict(arguments)), OtherTool) for arguments in _ARGUMENTS)
    }


def _declared(pin):
    if pin.host not in _DECLARED:
        return set()
    files, pattern = _DECLARED[pin.host]
    names = {name for path in pin.folder.glob(files) for name in re.findall(pattern, path.read_text())}
    assert names, "the host declares its tools elsewhere now"
    return names


def _offered(request):
    listed = [item for item in request.get("input", ()) if isinstance(item, dict) and "tools" in item]
    for holder in (request, *listed):
        yield from _names(holder.get("tools") or ())
    # In code mode, one tool's description lists those that a script can call.
    yield from re.findall(r"### `(\w+)`", json.dumps(listed))


def _names(tools, prefix=""):
    for tool in tools:
        if inner := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _names(inner, tool.get("name", "").removeprefix("functions"))
        else:
            yield prefix + tool.get("function", tool).get("name", tool.get("type"))
