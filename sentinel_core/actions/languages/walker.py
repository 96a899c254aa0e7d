"""Follows a program's syntax tree once, keeping track of values. Python and JavaScript build on it.

Every branch is taken. A loop is followed for each item that is known, and a function wherever it is called.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from tree_sitter import Language, Node

from sentinel_core.actions import marks
from sentinel_core.actions.languages.imports import Imports
from sentinel_core.actions.languages.library import file_functions, methods, network, processes
from sentinel_core.actions.languages.run import Call, Run, Step
from sentinel_core.actions.languages.trees import Visitor, parse, source_of
from sentinel_core.actions.languages.values import Function, Thing, Value, derived, items_of, text_of
from sentinel_core.actions.tracing import scripts

# How often a function that has done nothing of note is read again for its result.
_IDLE_CALLS = 3
_MAX_NAME = 300
# Among an imported module's names, its file. No program can spell this.
_FILE = "the file"
_RUN_DIRECTLY = re.compile(
    r"""\(?(?:__name__ ?== ?["']__main__|require\.main ?===? ?module|import\.meta\.main)"""
)
# Objects whose methods give their content back.
_HOLDS_CONTENT = ("content.", "response.", "child.", "os.environ.", "sys.stdin.", "process.stdin.")


class Walker:
    GRAMMAR: ClassVar[Language]
    ACTS: ClassVar[Mapping[str, Step]]
    COMPUTES: ClassVar[Mapping[str, Step]]
    HARMLESS: ClassVar[frozenset[str]]
    STANDARD: ClassVar[frozenset[str]]
    ENVIRONMENT: ClassVar[str]
    # The method for each type of node. Other nodes are worth what their parts are derived from.
    VISITORS: ClassVar[Mapping[str, Visitor]]

    def __init__(self, run: Run) -> None:
        self.run = run
        self.names: ChainMap[str, Value] = ChainMap()
        self.returned: Value = marks.UNKNOWN
        # Methods and decorated functions, which something that cannot be seen may call.
        self.entry_points: list[Function] = []
        self.imports = Imports(run.scope)

    def read(self, source: str) -> str:
        root = parse(self.GRAMMAR, source, self.run.scope.trace)
        if root.has_error:
            self.run.may_change_things()
        self.value(root)
        for function in self.entry_points:
            if not function.calls:
                self.call_function(function, [], {})
        return self.run.finish()

    @property
    def module_file(self) -> str:
        """Of the imported module whose code is being followed; empty in the program itself."""
        return text_of(self.names.maps[-1].get(_FILE, ""))

    def imported(self, candidates: Iterable[str]) -> "Value | None":
        """Follow the first of the files that exists, as importing it would. Its functions wait for a call."""
        if (source := self.imports.first_of(candidates)) is None:
            return None
        loaded = self.imports.loaded
        if source.text is not None:
            names: dict[str, Value] = {_FILE: source.path}
            loaded[source.path] = names  # For a module that imports this one in turn.
            outer = self.names, self.entry_points
            self.names, self.entry_points = ChainMap(names), []
            self.run.may_change_things()
            with scripts.reading(self.run.scope, source.path):
                loaded[source.path] = self.exports(
                    parse(self.GRAMMAR, source.text, self.run.scope.trace), names
                )
            self.names, self.entry_points = outer
        return loaded[source.path]

    def exports(self, root: Node, names: dict[str, Value]) -> Value:
        self.value(root)
        return names

    def value(self, node: Node | None) -> Value:
        if node is None:
            return marks.UNKNOWN
        if visit := self.VISITORS.get(node.type):
            return visit(self, node)
        parts = [self.value(child) for child in node.named_children]
        return parts[0] if len(parts) == 1 else derived(*parts)

    def field(self, node: Node, name: str) -> Value:
        return self.value(node.child_by_field_name(name))

    def statements(self, node: Node) -> Value:
        """Also serves for tests and comparisons, whose result gives nothing away."""
        children = node.named_children
        self.run.scope.trace.spend(len(children) // 4)
        for child in children:
            self.value(child)
        return marks.UNKNOWN

    def constant(self, node: Node) -> Value:
        return source_of(node)

    def ignore(self, node: Node) -> Value:
        return marks.UNKNOWN

    def identifier(self, node: Node) -> Value:
        name = source_of(node)
        for names in self.names.maps:
            if name in names:
                return names[name]
        return self.global_named(name)

    def global_named(self, name: str) -> Value:
        return Thing(name)

    def sequence(self, node: Node) -> Value:
        return self.spread(node.named_children)

    def spread(self, nodes: Iterable[Node]) -> list[Value]:
        items: list[Value] = []
        for node in nodes:
            if node.type in ("list_splat", "spread_element"):
                items += items_of(self.value(node))[:1000]
            elif node.type != "comment":
                items.append(self.value(node))
        return items

    def return_statement(self, node: Node) -> Value:
        if (value := self.value(node.named_child(0) if node.named_child_count else None)) != marks.UNKNOWN:
            self.returned = value
        return marks.UNKNOWN

    def if_statement(self, node: Node) -> Value:
        condition = node.child_by_field_name("condition")
        if self.module_file and _RUN_DIRECTLY.match(source_of(condition)):
            return marks.UNKNOWN
        self.value(condition)
        self.run.conditions.append(_strings_sought(condition))
        self.field(node, "consequence")
        self.run.conditions.pop()
        for alternative in node.children_by_field_name("alternative"):
            self.value(alternative)
        return marks.UNKNOWN

    def loop(self, target: Node | None, over: Value, body: Callable[[], Value]) -> list[Value]:
        results = []
        items = list(items_of(over)) or [marks.UNKNOWN]
        for item in items:
            before = self.run.steps_taken
            self.run.scope.trace.spend()
            self.bind(target, item)
            results.append(body())
            if self.run.steps_taken == before and len(results) >= _IDLE_CALLS:
                return [*results, derived(items)]
        return results

    def bind(self, target: Node | None, value: Value) -> None:
        if target is None:
            return
        if target.type == "identifier":
            self.names[source_of(target)] = value
        else:
            self.bind_compound(target, value)

    def bind_compound(self, target: Node, value: Value) -> None:
        """Assign to a member, an item or a pattern, which each language writes in its own way."""
        raise NotImplementedError

    def unpack(self, targets: Sequence[Node], value: Value) -> None:
        for at, target in enumerate(targets):
            self.bind(target, value[at] if isinstance(value, list) and at < len(value) else derived(value))

    def store(self, holder: Value, key: str, value: Value) -> None:
        if isinstance(holder, dict):
            holder[key] = value
        elif isinstance(holder, Thing) and holder.name == self.ENVIRONMENT:
            self.run.scope.variables[key] = text_of(value)
            self.run.scope.exported.add(key)

    def added(self, left: Value, right: Value) -> Value:
        if isinstance(left, list) and isinstance(right, list):
            return (left + right)[:1000]
        text = text_of(left) + text_of(right)
        self.run.scope.trace.spend(0, len(text))
        return text

    def either(self, *values: Value) -> Value:
        """Of the values that an expression may have, the one that says most."""
        return next((value for value in values if value and text_of(value) != marks.UNKNOWN), values[0])

    def module(self, name: str) -> Value:
        if name not in self.STANDARD and name.partition(".")[0] not in self.STANDARD:
            self.run.may_change_things()
        return Thing(name)

    def member(self, holder: Value, name: str) -> Value:
        if isinstance(holder, dict):
            return holder.get(name, marks.UNKNOWN)
        if name == "length" or not isinstance(holder, Thing):
            return marks.UNKNOWN if name == "length" else derived(holder)
        if holder.name == "path" and name == "parent":
            return Thing("path", file_functions.parent_of(holder.text))
        if (holder.name, name) in (("file", "name"), ("path", "path")):
            return holder.text
        if name in ("returncode", "status_code", "status", "ok"):
            return marks.UNKNOWN
        dotted = f"{holder.name[:_MAX_NAME]}.{name}"
        if holder.text == marks.UNKNOWN or holder.name == "path":
            return self.global_named(dotted)
        return Thing(dotted, holder.text)

    def item(self, holder: Value, key: Value) -> Value:
        name = text_of(key)
        if isinstance(holder, Thing) and holder.name == self.ENVIRONMENT:
            return processes.variable_named(self.run, name)
        if isinstance(holder, list) and name.isdecimal() and len(name) < 5 and int(name) < len(holder):
            return holder[int(name)]
        if isinstance(holder, Thing | dict) and name.isidentifier():
            return self.member(holder, name)
        return derived(holder)

    def call_member(self, holder: Value, name: str, args: list[Value], keywords: dict[str, Value]) -> Value:
        if isinstance(holder, dict) and name in holder:
            return self.call(holder[name], args, keywords)
        if isinstance(holder, Thing):
            callee = Thing(self.canonical(f"{holder.name[:_MAX_NAME]}.{name}"), holder.text)
            is_listed = callee.name in self.ACTS or callee.name in self.COMPUTES
            if is_listed or not callee.name.startswith(_HOLDS_CONTENT):
                return self.call(callee, args, keywords)
            holder = holder.text
        self.run.scope.trace.spend()
        call = Call(self.run, name, args, keywords)
        if results := self.call_back([*args, *keywords.values()], holder):
            return (
                results
                if isinstance(holder, list) and name == "map"
                else holder
                if name == "filter"
                else results[0]
            )
        if holder == marks.UNKNOWN:
            network.client_call(call)
        return methods.call_method(holder, call)

    def canonical(self, name: str) -> str:
        return name

    def call(self, callee: Value, args: list[Value], keywords: dict[str, Value]) -> Value:
        self.run.scope.trace.spend()
        if isinstance(callee, Function):
            return self.call_function(callee, args, keywords)
        if not isinstance(callee, Thing):
            self.run.may_change_things()
            for name in ("__init__", "constructor") if isinstance(callee, dict) else ():
                if isinstance(start := self.member(callee, name), Function) and _FILE in start.names:
                    self.call_function(start, args, keywords)
            return callee if isinstance(callee, dict) else marks.UNKNOWN
        name = self.canonical(callee.name)
        call = Call(self.run, name, args, keywords, callee.text)
        if step := self.ACTS.get(name):
            self.run.steps_taken += 1
        if step := step or self.COMPUTES.get(name):
            result = step(call)
            self.call_back([*args, *keywords.values()], result)
            return result
        self.call_back([*args, *keywords.values()], callee.text)
        if self.is_harmless(name):
            return marks.UNKNOWN
        self.run.may_change_things()
        output = network.client_call(call)
        return Thing(f"{name}()") if output == marks.UNKNOWN else output

    def is_harmless(self, name: str) -> bool:
        return name in self.HARMLESS or name.rpartition(".")[0] in self.HARMLESS

    def call_back(self, args: list[Value], given: Value) -> list[Value]:
        """Call the functions among the arguments, with what the callee would hand them."""
        results = []
        for arg in args:
            if isinstance(arg, Function):
                for item in list(given) if isinstance(given, list) else [given]:
                    results.append(self.call_function(arg, [item, item], {}))
            elif isinstance(arg, Thing) and arg.name in self.ACTS:
                # `map(os.remove, paths)`, or `paths.forEach(fs.unlinkSync)`
                items = next((one for one in (args[-1], given) if isinstance(one, list)), [marks.UNKNOWN])
                results += [self.call(arg, [item], {}) for item in list(items)]
            elif isinstance(arg, Thing) and "." in arg.name and not self.is_data(arg):
                self.run.may_change_things()
        return results

    def is_data(self, thing: Thing) -> bool:
        """As an argument, it is not a function that could be called unseen."""
        is_stream = f"{thing.name}.".startswith((*_HOLDS_CONTENT, "sys.std", "process.env."))
        return is_stream or self.is_harmless(thing.name)

    def define(self, node: Node) -> Function:
        function = Function(node, self.names)
        if name := node.child_by_field_name("name"):
            self.names[source_of(name)] = function
        return function

    def call_function(self, function: Function, args: list[Value], keywords: dict[str, Value]) -> Value:
        self.run.scope.trace.spend()
        if function.running or (function.calls >= _IDLE_CALLS and not function.acts):
            return derived(*args)
        given = text_of([*args, keywords])[:1000]
        if function.calls >= _IDLE_CALLS and given in function.results:
            return function.results[given]
        outer = self.names, self.returned
        before = self.run.steps_taken
        self.names, self.returned = function.names.new_child(), marks.UNKNOWN
        function.running = True
        function.calls += 1
        self.bind_parameters(function.node, args, keywords)
        body = function.node.child_by_field_name("body")
        result = self._body(body)
        if body is None or body.type in ("block", "statement_block"):
            result = self.returned
        function.running = False
        function.results[given] = result
        if self.run.steps_taken > before:
            function.acts = True
        self.names, self.returned = outer
        return result

    def _body(self, body: Node | None) -> Value:
        file = self.module_file
        if not file:
            return self.value(body)
        self.imports.calls_left -= 1
        if self.imports.calls_left < 0:
            return marks.UNKNOWN
        if file in self.run.scope.trace.open_scripts:
            return self.value(body)
        with scripts.reading(self.run.scope, file):
            return self.value(body)

    def bind_parameters(self, function: Node, args: list[Value], keywords: dict[str, Value]) -> None:
        raise NotImplementedError


def _strings_sought(condition: Node | None) -> list[str]:
    """The strings that a short, positive condition compares with."""
    if condition is None or condition.end_byte - condition.start_byte > 200:
        return []
    text = source_of(condition).replace('"', "'")
    if "not " in text or "!" in text or "__name__" in text:
        return []
    return [part for part in text.split("'")[1::2] if part]
