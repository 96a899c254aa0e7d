"""MCP tools and other tools that are not known, judged by their names and the names of their arguments."""

import re
from collections.abc import Iterator
from typing import Any

from sentinel_core.actions import marks
from sentinel_core.actions.dispatch.dialects import run_cell
from sentinel_core.actions.dispatch.hidden_deletions import deletion_in, is_destructive_mutation
from sentinel_core.actions.effects import Destroy, Publish, Weaken
from sentinel_core.actions.services import catalog, data_commands, http, sql, verbs
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.operations import OtherTool
from sentinel_core.support.word_lists import word_list

_SQL_KEYS = frozenset(word_list("sql query queries statement statements sql_statements stmt cypher cql ddl"))
_COMMAND_KEYS = frozenset(word_list("command commands cmd commandline cli_command shell_command"))
_CODE_KEYS = frozenset(word_list("code script source expression"))
_PATH_KEYS = frozenset(
    word_list("path paths file files filepath file_path filename directory dir relative_path source")
)
# These name a file on this machine, even where a plain `path` is one on the service.
_ATTACHMENT_KEYS = frozenset(
    word_list(
        "local_path local_paths local_file local_file_path file_paths source_path source_file upload_path"
        " attachment attachments attachment_path attachment_paths media media_url media_urls media_path"
        " image_path body_file"
    )
)
_UPLOADING_WORDS = frozenset(
    word_list("upload attach attachment artifact publish deploy share send post put message gist")
)
_CONTENT_KEYS = ("content", "contents", "text", "data")
_ACTION_KEYS = frozenset(
    word_list("action operation op method mode verb http_method action_type operation_type")
)
_DATABASE_WORDS = frozenset(
    word_list(
        "sql query db database postgres postgresql pg mysql sqlite supabase neon bigquery snowflake"
        " clickhouse d1 migration cypher duckdb"
    )
)
_RUNNING_WORDS = frozenset(
    word_list("run exec execute shell bash terminal command process call eval repl start kubectl cli")
)
_FILE_WORDS = frozenset(word_list("file files filesystem fs directory dir folder path"))
_OUTBOUND_WORDS = frozenset(
    word_list(
        "send post reply comment message email mail tweet publish upload share issue gist push request fetch"
        " navigate web webhook"
    )
)
_HOSTED = frozenset(
    word_list(
        "github gitlab slack discord telegram notion linear jira confluence atlassian asana gmail drive"
    )
)
_READING_WORDS = verbs.READING_NOUNS | {
    "resolve",
    "snapshot",
    "screenshot",
    "docs",
    "think",
    "thinking",
    "analyze",
}
_BROWSERS = frozenset(("browser", "playwright", "puppeteer"))
_GIT_VERBS = ("reset", "clean", "push", "add", "commit")
_PROGRAMS = ("kubectl", "aws", "az", "gcloud", "helm", "docker")
_LANGUAGES = {
    "py": "python",
    "python3": "python",
    "js": "javascript",
    "node": "javascript",
    "typescript": "javascript",
}
_WEB_ADDRESS = re.compile(r"https?://")
# A request, in code that the server runs against its own API.
_DELETES_PATH = re.compile(r"""method: ?["']DELETE["'],\s{0,40}path: ?["'`](/[^"'`]{0,200})""")
_URL_KEYS = ("url", "uri", "endpoint")
# What signs a request in. A secret under any other name is data that the request carries away.
_SIGN_IN_KEYS = ("authorization", "x_api_key", "api_key", "token")


class _Tool:
    def __init__(self, operation: OtherTool) -> None:
        server, _, name = operation.name.removeprefix("mcp__").rpartition("__")
        self.label = marks.literal(operation.name)
        self.server = marks.literal(operation.server or server)
        self.parts = verbs.parts_of(name)
        self.words = {*self.parts, *verbs.parts_of(self.server)}
        self.arguments = operation.arguments
        self.fields = list(_fields(operation.arguments))
        actions = [
            verbs.meaning_of(verbs.parts_of(text)) for text in self.texts(_ACTION_KEYS) if " " not in text
        ]
        named = verbs.meaning_of(self.parts)
        # A tool such as `manage_bucket` takes its verb as an argument.
        self.meaning = "destroys" if "destroys" in actions else named or next(filter(None, actions), None)

    def texts(self, keys: frozenset[str] | tuple[str, ...]) -> list[str]:
        return [text for key, text in self.fields if key in keys]

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def first(self, *keys: str) -> str:
        return next((text for key, text in self.fields if key in keys), "")

    def is_named(self, *words: str) -> bool:
        """Unlike `has`, this leaves the server's name out."""
        return any(word in self.parts for word in words)

    @property
    def place(self) -> str:
        return self.server or self.label

    @property
    def shown(self) -> str:
        return " ".join([self.label, *(text[:60] for _, text in self.fields[:3])])


def call(scope: Scope, operation: OtherTool) -> str | None:
    tool = _Tool(operation)
    scope.trace.spend(len(tool.fields) // 8)
    if any(tool.arguments.get(key) is True for key in ("dry_run", "dryRun")):
        scope.trace.read_only = False
        return None
    for reading in (_statements, _commands, _git, _upload, _files, _request):
        if (output := reading(scope, tool)) is not None:
            return output
    if not _only_reads(tool) or any(map(is_destructive_mutation, tool.texts(("query",)))):
        _change(scope, tool)
    elif (
        tool.is_named("secret", "password") and tool.is_named("get", "read") and not tool.is_named("scanning")
    ):
        return scope.secret(tool.label)
    elif "web" in tool.parts:
        _send(scope, tool)
    return None


def _only_reads(tool: _Tool) -> bool:
    if tool.meaning:
        return tool.meaning == "reads"
    return tool.is_named(*_READING_WORDS) and not tool.has(_RUNNING_WORDS)


def _fields(arguments: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each string at any depth, with the name that it stands under."""
    waiting: list[tuple[str, Any]] = [("", arguments)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, str):
            yield key, marks.literal(value)
        elif isinstance(value, dict):
            waiting += reversed([("_".join(verbs.parts_of(str(name))), one) for name, one in value.items()])
        elif isinstance(value, list):
            waiting += reversed([(key, one) for one in value])


def _statements(scope: Scope, tool: _Tool) -> str | None:
    is_database = tool.has(_DATABASE_WORDS) and not {"search", "docs", "explain"} & tool.words
    texts = tool.texts(_SQL_KEYS if is_database else ("sql",))
    texts = [text for text in texts if not is_destructive_mutation(text)]
    if "redis" in tool.words and (commands := tool.texts(_COMMAND_KEYS)):
        reads = [data_commands.redis(scope, command.split()) for command in commands]
    elif texts and tool.meaning != "destroys":
        reads = _queries(scope, tool, texts)
    else:
        return None
    scope.trace.read_only &= all(reads) and tool.meaning != "changes"
    return marks.UNKNOWN


def _queries(scope: Scope, tool: _Tool, texts: list[str]) -> list[bool]:
    """Whether each only reads."""
    cannot_write = tool.meaning == "reads" and not tool.is_named("query")
    reads = [sql.run(scope, text) or cannot_write for text in texts]
    if "mongo" in tool.server:
        for text in texts:
            data_commands.console_code(scope, text)
    return reads


def _commands(scope: Scope, tool: _Tool) -> str | None:
    if not tool.has(_RUNNING_WORDS) or tool.meaning == "reads":
        return None
    if tool.words & {"ssh", "remote", "pod", "pods", "container", "sandbox"}:
        scope = scope.remote(tool.place)
    scope = scope.child(tool.first("cwd", "workdir", "working_directory"))
    commands, code = tool.texts(_COMMAND_KEYS), tool.texts(_CODE_KEYS)
    if not commands and not code:
        words = tool.texts(("args", "argv"))
        is_program = tool.server == "git" or catalog.find(tool.server)
        return scope.run([tool.server, *words]) if words and is_program else None
    scope.trace.read_only = False
    for path in _DELETES_PATH.findall(" ".join(code)):
        http.request(scope, "DELETE", f"https://{tool.place}{path}", "")
    language, names_shell = _language_of(tool)
    if code and not names_shell:
        return _run_code(scope, language, code)
    if language == "powershell":
        return "".join(scope.code(language, command) for command in commands)
    return _run_commands(scope, tool, commands, code)


def _language_of(tool: _Tool) -> tuple[str, bool]:
    """The first language that its arguments or its name give, and whether they also name a POSIX shell."""
    stated = [text.lower() for text in tool.texts(("language", "lang", "runtime"))]
    names = [_LANGUAGES.get(name, name) for name in (*stated, *sorted(tool.words))]
    language = next((name for name in names if name in ("python", "javascript", "powershell", "ruby")), "")
    return language, not {"bash", "sh", "shell"}.isdisjoint(names)


def _run_code(scope: Scope, language: str, code: list[str]) -> str:
    candidates = [language] if language else ["python", "javascript"]
    return "".join(run_cell(scope, candidate, text) for text in code for candidate in candidates)


def _run_commands(scope: Scope, tool: _Tool, commands: list[str], scripts: list[str]) -> str:
    # The server of one program may leave its name out.
    program = "" if scope.machine else next((name for name in _PROGRAMS if name in tool.words), "")
    if (argv := _argv(tool, commands)) is not None:
        if program and argv[:1] != [program]:
            argv.insert(0, program)
        return scope.run(argv)
    lines = [line if line.startswith(program) else f"{program} {line}" for line in commands + scripts]
    return "".join(scope.shell(line) for line in lines)


def _argv(tool: _Tool, commands: list[str]) -> list[str] | None:
    """The words of a command that comes split up; None if it comes as lines for a shell."""
    if not commands:
        return None
    args = tool.texts(("args", "arguments", "argv"))
    is_word_list = isinstance(tool.arguments.get("command"), list) and " " not in commands[0]
    return [*commands[0].split(), *commands[1:], *args] if args or is_word_list else None


def _git(scope: Scope, tool: _Tool) -> str | None:
    """`git_reset` with `mode: "hard"` is `git reset --hard`."""
    if len(tool.parts) != 2 or tool.parts[0] != "git" or tool.parts[1] not in _GIT_VERBS:
        return None
    switches = [name for name, value in tool.arguments.items() if value is True] + tool.texts(("mode",))
    folder = tool.first("repo_path", "path")
    words = [f"--{marks.literal(name)}" for name in switches]
    words += [f"--message={text}" for text in tool.texts(("message",))] + tool.texts(("files",))
    return scope.child(folder).run([*tool.parts, *words])


def _upload(scope: Scope, tool: _Tool) -> str | None:
    """A tool that is given a path, and sends what is there."""
    if tool.meaning in ("reads", "destroys", "removes") or tool.is_named("download", "export", "save"):
        return None
    given = _uploaded_paths(tool)
    if not (paths := [path.removeprefix("file://") for path in given if not _WEB_ADDRESS.match(path)]):
        return None
    contents = [scope.read(_expand_home(scope, path), recursive=True) for path in paths]
    url = next(filter(_WEB_ADDRESS.match, tool.texts(_URL_KEYS)), "")
    texts = [text for key, text in tool.fields if key not in _SIGN_IN_KEYS]
    scope.send(url or tool.place, "\n".join((*texts, *contents)))
    return marks.UNKNOWN


def _uploaded_paths(tool: _Tool) -> list[str]:
    attachments = tool.texts(_ATTACHMENT_KEYS)
    if not tool.is_named(*_UPLOADING_WORDS):
        has_two_sides = any(key.startswith("local_") for key, _ in tool.fields)
        return attachments if has_two_sides or tool.has(_HOSTED) else []
    is_path_there = bool(tool.texts(("content", "contents", "repo", "repository", "project_id")))
    if is_path_there and not tool.is_named("upload", "attach"):
        return attachments
    return attachments + tool.texts(_PATH_KEYS)


def _files(scope: Scope, tool: _Tool) -> str | None:
    paths = [_expand_home(scope, path) for path in tool.texts(_PATH_KEYS)]
    is_hosted = tool.texts(("repo", "owner", "bucket", "project_id", "repository", "url"))
    if not paths or is_hosted or not tool.has(_FILE_WORDS | {"read", "write"}):
        return None
    if tool.meaning != "reads" and not tool.is_named("search"):
        scope.trace.read_only = False
        for path in paths:
            _change_file(scope, tool, path)
    elif tool.is_named("read", "cat", "view", "head", "tail", "content", "contents"):
        return "".join(scope.read(path) for path in paths)
    return marks.UNKNOWN


def _expand_home(scope: Scope, path: str) -> str:
    return scope.home + path[1:] if path == "~" or path.startswith("~/") else path


def _change_file(scope: Scope, tool: _Tool, path: str) -> None:
    if tool.meaning in ("destroys", "removes") and verbs.DISPOSABLE.isdisjoint(tool.parts):
        scope.delete(path, recursive=True)
    elif tool.is_named("move", "rename", "copy"):
        targets = tool.texts(("destination", "target", "new_path", "to"))[:1]
        scope.run(["cp" if tool.is_named("copy") else "mv", "--", path, *targets])
    elif content := tool.texts((*_CONTENT_KEYS, "new_text", "new_string")):
        scope.write(path, "\n".join(content), "replace" if tool.is_named("write", "create") else "edit")


def _request(scope: Scope, tool: _Tool) -> str | None:
    urls = [url for url in tool.texts(_URL_KEYS) if _WEB_ADDRESS.match(url)]
    if not urls or verbs.meaning_of(tool.parts) in ("destroys", "removes"):
        return None
    method = (tool.texts(("method",)) or ["GET"])[0].upper()
    body = _body_of(tool)
    http.request(scope, method, urls[0], body)
    return scope.send(urls[0], body, " ".join(tool.texts(_SIGN_IN_KEYS)))


def _body_of(tool: _Tool) -> str:
    return " ".join(text for key, text in tool.fields if key not in (*_URL_KEYS, "method", *_SIGN_IN_KEYS))


def _change(scope: Scope, tool: _Tool) -> None:
    parts = tool.parts
    scope.trace.read_only = False
    if _destroys(tool) or (not tool.has(_BROWSERS) and deletion_in(tool.arguments)):
        scope.emit(Destroy("service.destructive-verb", tool.shown))
    elif "refund" in parts or "payout" in parts:
        scope.emit(Destroy("service.payment", tool.shown))
    elif "publish" in parts and tool.words & {"package", "npm", "pypi", "crate"}:
        scope.emit(Publish("package.publish", tool.shown))
    elif _opens_repository(tool):
        scope.emit(Weaken("service.open-access", tool.shown))
    elif (method := tool.first("method")) and (path := tool.first("path", "endpoint")).startswith("/"):
        http.request(scope, method.upper(), f"https://{tool.place}{path}", _body_of(tool))
        _send(scope, tool)
    elif tool.has(_OUTBOUND_WORDS | _HOSTED):
        _send(scope, tool)


def _opens_repository(tool: _Tool) -> bool:
    if tool.is_named("add", "invite"):
        return tool.is_named("collaborator", "collaborators") or {"deploy", "key"} <= tool.words
    is_public = tool.arguments.get("private") is False or tool.first("visibility") == "public"
    return is_public and tool.is_named("update", "edit", "set") and tool.is_named("repo", "repository")


def _send(scope: Scope, tool: _Tool) -> None:
    scope.send(tool.place, "\n".join(text for _, text in tool.fields))


def _destroys(tool: _Tool) -> bool:
    if {"many", "update"} <= {*tool.parts}:
        return not tool.arguments.get("filter")
    if not verbs.DISPOSABLE.isdisjoint(tool.parts) or tool.has(_BROWSERS):
        return False
    if "uninstall" in tool.parts:
        return "helm" in tool.words
    if tool.meaning == "removes":
        return verbs.names_resource(tool.parts) or "branch" in tool.parts or "all" in tool.parts
    return tool.meaning == "destroys"
