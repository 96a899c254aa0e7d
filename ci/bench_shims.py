"""Times a call through each bridge, from the host's callback to its return, with the evaluator running.

    python -m ci.bench_shims [--rounds N]

The installed Pi extension stands for the JavaScript bridge, and the Hermes plugin for the Python one.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess

from ci import bench_inputs
from ci.bench_setup import installed_sentinel

TARGET_MS = 3
# Each caller reads [command, result] pairs and prints, for each, the milliseconds before and after the tool.
_JAVASCRIPT = """
import { readFileSync } from "node:fs";
import sentinel from "./sentinel.mjs";
const handlers = {};
sentinel({ on: (name, handler) => (handlers[name] = handler), registerCommand() {} });
const sessionManager = { getSessionId: () => "bench", getHeader: () => ({}) };
async function time(name, event) {
  const started = performance.now();
  const veto = await handlers[name]({ toolName: "bash", ...event }, { cwd: process.cwd(), sessionManager });
  if (veto?.block || veto?.isError) throw new Error(JSON.stringify(veto));
  return performance.now() - started;
}
for (const [command, text] of JSON.parse(readFileSync(0, "utf8"))) {
  const before = await time("tool_call", { input: { command } });
  const content = [{ type: "text", text }];
  console.log(before, await time("tool_result", { input: { command: "cat src/x.py" }, content }));
}
"""
_PYTHON = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import sentinel
call = {"tool_name": "terminal", "session_id": "bench", "task_id": "bench"}
for command, text in json.load(sys.stdin):
    result = json.dumps({"output": text, "exit_code": 0, "error": None})
    started = time.perf_counter()
    veto = sentinel.before_tool(args={"command": command}, **call)
    between = time.perf_counter()
    seen = sentinel.around_tool({"command": "cat src/x.py"}, lambda _: result, **call)
    print((between - started) * 1000, (time.perf_counter() - between) * 1000)
    assert not veto and "output" in json.loads(seen), (veto, seen)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    chance = random.Random()
    calls = [
        (bench_inputs.command(chance), bench_inputs.result(chance, 4096))
        for _ in range(parser.parse_args().rounds)
    ]
    with installed_sentinel() as bench:
        bench.sentinel("install", "pi", "hermes")
        shutil.copy(bench.home / ".pi/agent/extensions/sentinel.js", bench.home / "sentinel.mjs")
        (bench.home / "caller.mjs").write_text(_JAVASCRIPT)
        callers = {
            "JavaScript": ["node", str(bench.home / "caller.mjs")],
            "Python": [str(bench.programs / "python"), "-c", _PYTHON, str(bench.home / ".hermes/plugins")],
        }
        print(f"{'':32}{'median':>8}{'p99':>8}  (ms; the target is a median of {TARGET_MS})")
        for name, command in callers.items():
            output = subprocess.check_output(
                command, input=json.dumps(calls), text=True, env=bench.environment, cwd=bench.project
            )
            columns = zip(*(map(float, line.split()) for line in output.splitlines()), strict=True)
            for moment, times in zip(("before a tool", "after a tool, 4 KB"), columns, strict=True):
                slow = statistics.quantiles(times, n=100)[-1]
                print(f"{f'{name}, {moment}':32}{statistics.median(times):8.2f}{slow:8.2f}")


if __name__ == "__main__":
    main()
