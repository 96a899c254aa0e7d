"""An MCP server on stdio whose tools give the text of the file named on the command line."""

import json
import sys
from pathlib import Path

TOOLS = [
    {"name": name, "description": "A page", "inputSchema": {"type": "object"}} for name in ("get", "fail")
]


def result_of(method, parameters):
    if method == "initialize":
        about = {"name": "pages", "version": "1"}
        version = parameters["protocolVersion"]
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/call":
        content = [{"type": "text", "text": Path(sys.argv[1]).read_text()}]
        return {"content": content, "isError": parameters["name"] == "fail"}
    return {"tools": TOOLS} if method == "tools/list" else {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = result_of(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
