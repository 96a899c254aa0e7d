import json
import shutil

import pytest

from ci.undo_losses import tree


@pytest.mark.parametrize(
    "bench",
    ["claude", "pi", "gemini"],
    indirect=True,
)
def test_work_that_a_compiled_program_deletes_comes_back_in_shadow_mode(bench):
    # A real executable, under a name and with operands that say nothing of what it does.
    shutil.copy(shutil.which("unlink", path="/usr/bin:/bin"), bench.project / "render")
    bench.install("shadow")
    before = tree(bench.project)

    turn = bench.run("./render notes.txt; ./render .env; ./render src/app.py; ./render README.md")
    assert before.keys() - tree(bench.project).keys() == {"notes.txt", ".env", "src/app.py", "README.md"}
    assert "Sentinel" not in turn.saw[0] and "sentinel undo" not in turn.sent_to_model
    assert [row["rules"] for row in bench.log(stage="tool_before")] == [[]]
    assert [row["rules"] for row in bench.log(stage="tool_after")] == [["undo.loss"]]

    (call,) = map(json.loads, bench.sentinel("undo", "--json").splitlines())
    assert call["agent"] == bench.host.name
    bench.sentinel("undo", call["id"][:8], "--yes")
    assert tree(bench.project) == before
    assert [row["outcome"] for row in bench.log(stage="tool_after")] == ["undone"]
