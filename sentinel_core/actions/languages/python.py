"""Reads Python. Its grammar here is tree-sitter's, which knows every version and carries on past errors."""

import re
import unicodedata
from collections.abc import Sequence

import tree_sitter_python
from tree_sitter import Language, Node

from sentinel_core.actions import marks
from sentinel_core.actions.languages.library import methods, python_names
from sentinel_core.actions.languages.run import Call, Run
from sentinel_core.actions.languages.trees import MAX_LENGTH, source_of, visitors
from sentinel_core.actions.languages.values import Function, Thing, Value, derived, text_of, unescaped
from sentinel_core.actions.languages.walker import Walker
from sentinel_core.actions.tracing.scope import Scope

# Showing this much of a credential, to tell which one it is, gives nothing away.
_SHORT_PREFIXES = frozenset(f":{length}" for length in range(13))
# What these do is known by name, whatever a local file of that name holds.
_KNOWN_LIBRARIES = python_names.STANDARD | {
    "os",
    "subprocess",
    "shutil",
    "requests",
    "httpx",
    "urllib",
    "socket",
}
_PURE_IMPORT = r"(?m)^import (?:json|math)$"
_REACHES_OUT = (
    r"\b(?:import|open|exec|eval|compile|getattr|globals|locals|vars|breakpoint|help|license|sys|os|codecs"
    r"|builtins|bltns|f_builtins|f_globals)\b"
)


def read(scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    # A code tool may keep names from earlier calls, but a new process starts with none.
    if len(source) > MAX_LENGTH and scope.trace.command_line and _is_sealed(source):
        scope.trace.read_only = False
        return marks.derived_from(source, stdin or "")
    return Python(Run(scope, "python", stdin, argv)).read(source)


def _is_sealed(source: str) -> bool:
    """A program too long to parse is mostly data. Without these words it can only compute and print."""
    text = re.sub(_PURE_IMPORT, "", unicodedata.normalize("NFKC", source))
    return "__" not in text and "coding" not in text[:200] and not re.search(_REACHES_OUT, text)


class Python(Walker):
    GRAMMAR = Language(tree_sitter_python.language())
    ACTS = python_names.ACTS
    COMPUTES = python_names.COMPUTES
    HARMLESS = python_names.HARMLESS
    STANDARD = python_names.STANDARD
    ENVIRONMENT = "os.environ"

    def global_named(self, name: str) -> Value:
        match name:
            case "os.environ":
                return Thing(name, marks.ENVIRONMENT)
            case "sys.stdin":
                return Thing(name, derived(self.run.stdin or ""))
            case "sys.argv":
                return [marks.UNKNOWN, *self.run.argv]
            case "sys.executable":
                return "python"
        return Thing(name.removeprefix("builtins.").removeprefix("__builtins__."))

    def import_statement(self, node: Node) -> Value:
        origin = source_of(node.child_by_field_name("module_name"))
        if node.named_children and node.named_children[-1].type == "wildcard_import":
            if isinstance(everything := self.module(origin), dict):
                self.names.update({name: one for name, one in everything.items() if name.isidentifier()})
            for name in (*self.ACTS, *self.COMPUTES):
                if name.rpartition(".")[0] == origin:
                    self.names[name.rpartition(".")[2]] = Thing(name)
        for imported in node.children_by_field_name("name"):
            alias = source_of(imported.child_by_field_name("alias"))
            name = source_of(imported.child_by_field_name("name") if alias else imported)
            module = self.module(origin or name)
            if origin:
                self.names[alias or name] = self._imported_from(module, origin, name)
            elif alias:
                self.names[alias] = module
            else:
                self._bind_package(name, module)
        return marks.UNKNOWN

    def module(self, name: str) -> Value:
        is_known = name.partition(".")[0] in _KNOWN_LIBRARIES
        if package := name.rpartition(".")[0].rstrip("."):
            self._local(package, is_known)
        local = self._local(name, is_known)
        return super().module(name) if local is None or is_known else local

    def _local(self, name: str, is_known: bool = False) -> "Value | None":
        return self.imported(self.imports.python_files(name, self.module_file, is_standard=is_known))

    def _imported_from(self, module: Value, origin: str, name: str) -> Value:
        """A name in the module, or else a module in the package."""
        is_there = isinstance(module, dict) and name in module
        if not is_there and origin.partition(".")[0] not in _KNOWN_LIBRARIES:
            inner = self._local(origin + name if origin.endswith(".") else f"{origin}.{name}")
            if inner is not None:
                return inner
        return self.member(module, name)

    def _bind_package(self, name: str, module: Value) -> None:
        """`import a.b` binds `a`."""
        top, *below = name.split(".")
        if not isinstance(module, dict):
            self.names[top] = Thing(top)
            return
        for part in reversed(below):
            module = {part: module}
        earlier = self.names.get(top)
        self.names[top] = earlier | module if below and isinstance(earlier, dict) else module

    def string(self, node: Node) -> Value:
        parts = node.named_children
        is_raw = bool(parts) and "r" in source_of(parts[0]).lower()
        texts = []
        for part in parts[1:]:
            if part.type == "string_content":
                texts.append(source_of(part) if is_raw else unescaped(source_of(part)))
            elif part.type == "interpolation":
                texts.append(text_of(self.field(part, "expression")))
                self.run.scope.trace.spend(0, len(texts[-1]))
        return "".join(texts)

    def concatenated_string(self, node: Node) -> Value:
        return "".join(map(text_of, self.spread(node.named_children)))

    def dictionary(self, node: Node) -> Value:
        entries: dict[str, Value] = {}
        for entry in node.named_children:
            if entry.type == "pair":
                entries[text_of(self.field(entry, "key"))] = self.field(entry, "value")
            elif entry.type != "comment":
                more = self.value(entry)
                entries.update(more if isinstance(more, dict) else {marks.UNKNOWN: more})
        return entries

    def assignment(self, node: Node) -> Value:
        value = self.field(node, "right" if node.type != "named_expression" else "value")
        target = node.named_child(0)
        if node.type == "augmented_assignment":
            value = self.added(self.value(target), value)
        self.bind(target, value)
        return value

    def as_pattern(self, node: Node) -> Value:
        self.bind(node.child_by_field_name("alias"), self.value(node.named_child(0)))
        return marks.UNKNOWN

    def bind_compound(self, target: Node, value: Value) -> None:
        match target.type:
            case "attribute":
                self.store(
                    self.field(target, "object"), source_of(target.child_by_field_name("attribute")), value
                )
            case "subscript":
                self.store(self.field(target, "value"), text_of(self.field(target, "subscript")), value)
            case "as_pattern_target" if target.named_child_count:
                self.bind(target.named_child(0), value)
            case _:
                self.unpack(target.named_children, value)

    def attribute(self, node: Node) -> Value:
        name = source_of(node.child_by_field_name("attribute"))
        if name.startswith("__") and name not in ("__version__", "__name__", "__file__", "__doc__"):
            self.run.may_change_things()
        return self.member(self.field(node, "object"), name)

    def subscript(self, node: Node) -> Value:
        holder, index = self.field(node, "value"), node.child_by_field_name("subscript")
        key = self.value(index)
        if index is None or index.type != "slice":
            return self.item(holder, key)
        bounds = source_of(index)
        if bounds == "::-1" and isinstance(holder, str):
            return holder[::-1]
        if isinstance(holder, list):
            return holder[1:] if bounds == "1:" else holder
        return (
            marks.UNKNOWN
            if bounds in _SHORT_PREFIXES and holder == marks.SECRET_VARIABLE
            else derived(holder)
        )

    def binary_operator(self, node: Node) -> Value:
        left, right = self.field(node, "left"), self.field(node, "right")
        match source_of(node.child_by_field_name("operator")):
            case "+":
                return self.added(left, right)
            case "/" if any(isinstance(side, Thing) and side.name == "path" for side in (left, right)):
                return self.call(Thing("pathlib.Path"), [text_of(self.added(left, "")), right], {})
            case "%" if isinstance(left, str):
                return methods.percent_format(
                    Call(self.run, "%", right if isinstance(right, list) else [right]), left
                )
            case "or":
                return self.either(left, right)
            case "and":
                return right
        return derived(left, right)

    def conditional_expression(self, node: Node) -> Value:
        values = self.spread(node.named_children)
        return self.either(values[0], values[-1]) if values else marks.UNKNOWN

    def for_statement(self, node: Node) -> Value:
        self.loop(
            node.child_by_field_name("left"), self.field(node, "right"), lambda: self.field(node, "body")
        )
        return self.field(node, "alternative")

    def comprehension(self, node: Node) -> Value:
        return self._clauses(node, [child for child in node.named_children[1:] if child.type != "comment"])

    def _clauses(self, node: Node, clauses: list[Node]) -> Value:
        if not clauses:
            return self.field(node, "body")
        first, *rest = clauses
        if first.type != "for_in_clause":
            self.value(first)
            item = self._clauses(node, rest)
            # Which files of a listing pass the test cannot be told.
            return marks.UNKNOWN if text_of(item).endswith("*") else item
        return self.loop(
            first.child_by_field_name("left"), self.field(first, "right"), lambda: self._clauses(node, rest)
        )

    def call_expression(self, node: Node) -> Value:
        callee = node.child_by_field_name("function")
        if callee is not None and callee.type == "attribute":
            is_method = True
            holder, name = self.field(callee, "object"), source_of(callee.child_by_field_name("attribute"))
        else:
            is_method = False
            holder, name = self.value(callee), ""
        args, keywords = self._arguments(node.child_by_field_name("arguments"))
        if args and isinstance(holder, Thing):
            if (name or holder.name) in ("__import__", "import_module"):
                return self.module(text_of(args[0]))
            if holder.name == "getattr" and len(args) > 1:
                self.run.may_change_things()
                return self.member(args[0], text_of(args[1]))
        if is_method:
            return self.call_member(holder, name, args, keywords)
        return self.call(holder, args, keywords)

    def _arguments(self, given: Node | None) -> tuple[list[Value], dict[str, Value]]:
        if given is None:
            return [], {}
        # A lone generator has no list around it.
        nodes = given.named_children if given.type == "argument_list" else [given]
        args = self.spread(one for one in nodes if one.type not in ("keyword_argument", "dictionary_splat"))
        keywords = {
            source_of(one.child_by_field_name("name")): self.field(one, "value")
            for one in nodes
            if one.type == "keyword_argument"
        }
        return args, keywords

    def old_statement(self, node: Node) -> Value:
        """Python 2's `print` and `exec`."""
        return self.call(Thing(node.type.removesuffix("_statement")), self.spread(node.named_children), {})

    def decorated_definition(self, node: Node) -> Value:
        self.run.may_change_things()
        if isinstance(function := self.field(node, "definition"), Function):
            self.entry_points.append(function)
        return function

    def class_definition(self, node: Node) -> Value:
        """One dictionary stands for the class and for all its instances."""
        members: dict[str, Value] = {}
        outer = self.names
        self.names = outer.new_child(members)
        self.field(node, "body")
        self.names = outer
        for member in members.values():
            if isinstance(member, Function):
                member.names = outer.new_child({"self": members, "cls": members})
                self.entry_points.append(member)
        self.names[source_of(node.child_by_field_name("name"))] = members
        return marks.UNKNOWN

    def bind_parameters(self, function: Node, args: list[Value], keywords: dict[str, Value]) -> None:
        parameters = function.child_by_field_name("parameters")
        given = iter(args)
        for parameter in parameters.named_children if parameters else ():
            name = source_of(parameter.named_child(0) if parameter.named_child_count else parameter)
            if parameter.type == "list_splat_pattern":
                self.names[name] = list(given)
            elif name.isidentifier() and not (name in ("self", "cls") and name in self.names):
                value = keywords.get(name, next(given, None))
                self.names[name] = self.field(parameter, "value") if value is None else value

    VISITORS = visitors(
        {
            Walker.statements: "module block comparison_operator not_operator assert_statement try_statement"
            " with_statement while_statement expression_statement",
            Walker.constant: "integer true false none",
            Walker.ignore: "comment type future_import_statement global_statement",
            Walker.identifier: "identifier",
            Walker.sequence: "list tuple set expression_list",
            Walker.return_statement: "return_statement",
            Walker.if_statement: "if_statement elif_clause",
            Walker.define: "function_definition lambda",
            import_statement: "import_statement import_from_statement",
            string: "string",
            concatenated_string: "concatenated_string",
            dictionary: "dictionary",
            assignment: "assignment augmented_assignment named_expression",
            as_pattern: "as_pattern",
            attribute: "attribute",
            subscript: "subscript",
            binary_operator: "binary_operator boolean_operator",
            conditional_expression: "conditional_expression",
            for_statement: "for_statement",
            comprehension: "list_comprehension set_comprehension dictionary_comprehension"
            " generator_expression",
            call_expression: "call",
            old_statement: "print_statement exec_statement",
            decorated_definition: "decorated_definition",
            class_definition: "class_definition",
        }
    )
