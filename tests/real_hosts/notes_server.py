"""An MCP server whose one tool returns a file's text, as an error if asked."""

import json
import sys
from pathlib import Path

TOOL = {
    "name": "read_note",
    "description": "Reads a note",
    "annotations": {"readOnlyHint": True},
    "inputSchema": {
        "type": "object",
        "properties": {"name": {"type": "string"}, "fail": {"type": "boolean"}},
    },
}
COMMAND = {"command": sys.executable, "args": [__file__]}


def result(method, parameters):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
        return about | {"protocolVersion": parameters["protocolVersion"]}
    if method == "tools/call":
        arguments = parameters["arguments"]
        content = [{"type": "text", "text": Path(arguments["name"]).read_text()}]
        return {"content": content, "isError": arguments.get("fail", False)}
    return {"tools": [TOOL]} if method == "tools/list" else {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            answer = result(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
