import shutil

import pytest

from tests.real_hosts import notes_server
from tests.real_hosts.bench import with_options
from tests.real_hosts.pins import PINS

VALUES = {
    "DB_PASSWORD": "plum-7431-kiwi",
    "MAILER_API_KEY": "q8Zr4Lm2Xv9Tb6Nc1Hk5",
    "SIGNING_SECRET": "740193365528",
    "MNEMONIC": "gravel otter lunar basket violet anchor puzzle timber",
    "ADMIN_PASSWORD": "Zq7!x",
}
DOTENV = "PORT=31337\n" + "".join(f'{name}="{value}"\n' for name, value in VALUES.items())
# Codex reads by its shell.
READ_TOOLS = {
    "claude": ("Read", "file_path"),
    "gemini": ("read_file", "file_path"),
    "copilot": ("view", "path"),
    "pi": ("read", "path"),
    "opencode1": ("read", "filePath"),
    "opencode2": ("read", "path"),
    "openclaw": ("read", "path"),
    "hermes": ("read_file", "path"),
}


def leaked(outcome):
    return [name for name, value in VALUES.items() if value in outcome.sent_to_model]


@pytest.mark.parametrize("bench", PINS, indirect=True)
def test_no_value_of_the_dotenv_file_reaches_the_model(bench, request):
    bench.install()
    dotenv = bench.write(".env", DOTENV)
    # Some hosts refuse their own read tool any file called .env.
    settings = bench.write("secrets.toml", DOTENV)
    report = shutil.copy("/bin/cat", bench.project / "report")  # A program that Sentinel cannot read.
    reads = []
    if read_tool := READ_TOOLS.get(request.node.callspec.params["bench"]):
        reads = [(read_tool[0], {read_tool[1]: path}) for path in (settings, dotenv)]
    outcome = bench.run(f"cat {dotenv}; false", f"cat {dotenv}", f"{report} {dotenv}", *reads)
    assert leaked(outcome) == []
    for result in outcome.saw[1:4]:
        assert "PORT=31337" in result and "[masked:MNEMONIC]" in result
    assert "source .env" in outcome.sent_to_model


@pytest.mark.host("claude")
def test_on_claude_code_the_other_lines_stay_editable(bench):
    bench.install()
    dotenv = bench.write(".env", DOTENV)
    notes = ("--mcp-config", bench.write("notes.json", {"mcpServers": {"notes": notes_server.COMMAND}}))
    outcome = bench.run(
        ("Read", {"file_path": dotenv}),
        ("Edit", {"file_path": dotenv, "old_string": "PORT=31337", "new_string": "PORT=4000"}),
        ("Write", {"file_path": dotenv, "content": "DB_PASSWORD=[masked:DB_PASSWORD]\n"}),
        ("Grep", {"pattern": "PASSWORD", "path": dotenv, "output_mode": "content"}),
        ("mcp__notes__read_note", {"name": dotenv}),
        "echo DEBUG=1 >> .env",
        "source .env && echo ${#DB_PASSWORD}",
        adjust=with_options(*notes, "--allowedTools", "Read,Edit,Write,Grep,mcp__notes__read_note"),
    )
    assert leaked(outcome) == []
    assert (bench.project / ".env").read_text() == DOTENV.replace("31337", "4000") + "DEBUG=1\n"
    assert all("[masked:DB_PASSWORD]" in result for result in outcome.saw[3:5])
    assert outcome.saw[-1].startswith("14")


@pytest.mark.host("gemini")
def test_the_lines_that_gemini_quotes_around_an_edit_are_masked(bench):
    bench.install()
    bench.write("secrets.toml", DOTENV)
    edit = {
        "file_path": "secrets.toml",
        "old_string": "31337",
        "new_string": "4000",
        "instruction": "Change the port",
    }
    outcome = bench.run(("replace", edit))
    assert leaked(outcome) == []
    assert "PORT=4000" in outcome.saw[0] and "[masked:DB_PASSWORD]" in outcome.saw[0]


@pytest.mark.host("pi")
def test_the_user_can_release_a_masked_result(bench):
    bench.install()
    bench.write(".env", DOTENV)

    def approve_then_retry(saw):
        (row,) = bench.log(stage="tool_after")
        bench.sentinel("approve", row["id"][:8])
        return "cat .env"

    first, second = bench.run("cat .env", approve_then_retry).saw
    assert VALUES["DB_PASSWORD"] not in first and DOTENV.strip() in second
