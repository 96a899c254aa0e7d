"""Reads JavaScript, and as much of TypeScript as that grammar makes out."""

from collections.abc import Sequence

import tree_sitter_javascript
from tree_sitter import Language, Node

from sentinel_core.actions import marks
from sentinel_core.actions.languages.library import javascript_names, processes
from sentinel_core.actions.languages.run import Run
from sentinel_core.actions.languages.trees import source_of, visitors
from sentinel_core.actions.languages.values import Function, Thing, Value, derived, text_of, unescaped
from sentinel_core.actions.languages.walker import Walker
from sentinel_core.actions.tracing.scope import Scope


def read(scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    return JavaScript(Run(scope, "javascript", stdin, argv)).read(source)


class JavaScript(Walker):
    GRAMMAR = Language(tree_sitter_javascript.language())
    ACTS = javascript_names.ACTS
    COMPUTES = javascript_names.COMPUTES
    HARMLESS = javascript_names.HARMLESS
    STANDARD = javascript_names.STANDARD
    ENVIRONMENT = "process.env"

    def global_named(self, name: str) -> Value:
        name = name.removeprefix("globalThis.").removeprefix("global.").removesuffix(".default")
        match name:
            case "process.env" | "Bun.env":
                return Thing(self.ENVIRONMENT, marks.ENVIRONMENT)
            case "process.stdin":
                return Thing(name, derived(self.run.stdin or ""))
            case "process.argv":
                # With `-e` there is no script among them.
                return ["node", *([] if self.run.is_inline else [marks.UNKNOWN]), *self.run.argv]
            case "process.execPath":
                return "node"
        return Thing("fs" if name == "fs.promises" else name)

    def canonical(self, name: str) -> str:
        return name.removesuffix("Sync")

    def module(self, name: str) -> Value:
        if name.startswith(("http://", "https://")):
            self.run.scope.check_origin(self.run.scope.send(name))
        if name.endswith(".json"):
            return derived(self.run.scope.read(name))
        if (local := self.imported(self.imports.javascript_files(name, self.module_file))) is not None:
            return local
        name = name.removeprefix("node:").removeprefix("bun:").removeprefix("npm:")
        return super().module(javascript_names.MODULE_ALIASES.get(name, name))

    def exports(self, root: Node, names: dict[str, Value]) -> Value:
        given: dict[str, Value] = {}
        module: dict[str, Value] = {"exports": given}
        names.update(module=module, exports=given)
        self.value(root)
        exported = module["exports"]
        return names | exported if isinstance(exported, dict) else exported

    def export_statement(self, node: Node) -> Value:
        if node.child_by_field_name("source"):
            if isinstance(passed_on := self.module(text_of(self.field(node, "source"))), dict):
                self.names.update({name: one for name, one in passed_on.items() if name not in self.names})
        elif node.child_by_field_name("value"):
            self.names["default"] = self.field(node, "value")
        else:
            self.block(node)
            declaration = node.child_by_field_name("declaration")
            if declaration and any(child.type == "default" for child in node.children):
                self.names["default"] = self.field(declaration, "name")
        return marks.UNKNOWN

    def member(self, holder: Value, name: str) -> Value:
        if name == "constructor":
            self.run.may_change_things()
        if isinstance(holder, Thing) and holder.name == self.ENVIRONMENT:
            return processes.variable_named(self.run, name)
        return super().member(holder, name)

    def import_statement(self, node: Node) -> Value:
        module = self.module(text_of(self.field(node, "source")))
        for clause in node.named_children:
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier" and isinstance(module, dict):
                    self.bind(part, module.get("default", module))
                    continue
                if part.type != "named_imports":
                    self.bind(part.named_child(0) if part.named_child_count else part, module)
                    continue
                for one in part.named_children:
                    name = one.child_by_field_name("name")
                    self.bind(one.child_by_field_name("alias") or name, self.member(module, source_of(name)))
        return marks.UNKNOWN

    def string(self, node: Node) -> Value:
        texts = [
            text_of(self.value(part)) if part.type == "template_substitution" else unescaped(source_of(part))
            for part in node.named_children
        ]
        self.run.scope.trace.spend(0, sum(map(len, texts)))
        return "".join(texts)

    def object_literal(self, node: Node) -> Value:
        entries: dict[str, Value] = {}
        for entry in node.named_children:
            if entry.type == "pair":
                entries[source_of(entry.child_by_field_name("key")).strip("'\"")] = self.field(entry, "value")
            elif entry.type == "method_definition":
                method = entries[source_of(entry.child_by_field_name("name"))] = Function(entry, self.names)
                method.names = self.names.new_child({"this": entries})
                self.entry_points.append(method)
            elif entry.type == "shorthand_property_identifier":
                entries[source_of(entry)] = self.identifier(entry)
            elif entry.type != "comment":
                more = self.value(entry)
                entries.update(more if isinstance(more, dict) else {marks.UNKNOWN: more})
        return entries

    def class_declaration(self, node: Node) -> Value:
        self.bind(node.child_by_field_name("name"), members := self.field(node, "body"))
        return members

    def block(self, node: Node) -> Value:
        # A function may be called above its declaration.
        for child in node.named_children:
            if child.type == "function_declaration":
                self.define(child)
        return self.statements(node)

    def assignment(self, node: Node) -> Value:
        target = node.named_child(0) if node.named_child_count else None
        value = self.field(node, "value" if node.type == "variable_declarator" else "right")
        if node.type == "augmented_assignment_expression":
            value = self.added(self.value(target), value)
        if node.type != "variable_declarator" and target is not None and target.type == "identifier":
            name = source_of(target)
            next((names for names in self.names.maps if name in names), self.names)[name] = value
        else:
            self.bind(target, value)
        return value

    def bind_compound(self, target: Node, value: Value) -> None:
        match target.type:
            case "member_expression":
                self.store(
                    self.field(target, "object"), source_of(target.child_by_field_name("property")), value
                )
            case "subscript_expression":
                self.store(self.field(target, "object"), text_of(self.field(target, "index")), value)
            case "assignment_pattern":
                self.bind(target.child_by_field_name("left"), self.either(value, self.field(target, "right")))
            case "object_pattern":
                for entry in target.named_children:
                    if entry.type == "pair_pattern":
                        key = source_of(entry.child_by_field_name("key"))
                        self.bind(entry.child_by_field_name("value"), self.member(value, key))
                    else:
                        self.names[source_of(entry)] = self.member(value, source_of(entry))
            case _:
                self.unpack(target.named_children, value)

    def member_expression(self, node: Node) -> Value:
        return self.member(self.field(node, "object"), source_of(node.child_by_field_name("property")))

    def subscript_expression(self, node: Node) -> Value:
        return self.item(self.field(node, "object"), self.field(node, "index"))

    def binary_expression(self, node: Node) -> Value:
        left, right = self.field(node, "left"), self.field(node, "right")
        match source_of(node.child_by_field_name("operator")):
            case "+":
                return self.added(left, right)
            case "||" | "??":
                return self.either(left, right)
            case "&&":
                return right
        return marks.UNKNOWN

    def ternary_expression(self, node: Node) -> Value:
        self.field(node, "condition")
        return self.either(self.field(node, "consequence"), self.field(node, "alternative"))

    def for_in_statement(self, node: Node) -> Value:
        self.loop(
            node.child_by_field_name("left"), self.field(node, "right"), lambda: self.field(node, "body")
        )
        return marks.UNKNOWN

    def call_expression(self, node: Node) -> Value:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if callee is not None and callee.type == "member_expression":
            is_method = True
            holder, name = self.field(callee, "object"), source_of(callee.child_by_field_name("property"))
        else:
            is_method = False
            holder, name = self.value(callee), ""
        args = self._arguments(node.child_by_field_name("arguments"))
        if args and isinstance(holder, Thing) and (name or holder.name) in ("require", "import"):
            return self.module(text_of(args[0]))
        if name == "then" and args:
            return self.call(args[0], [holder], {})
        return self.call_member(holder, name, args, {}) if is_method else self.call(holder, args, {})

    def _arguments(self, given: Node | None) -> list[Value]:
        if given is None:
            return []
        # A tagged template has no list around it.
        return self.spread(given.named_children if given.type == "arguments" else [given])

    def bind_parameters(self, function: Node, args: list[Value], keywords: dict[str, Value]) -> None:
        parameters = function.child_by_field_name("parameters") or function
        single = function.child_by_field_name("parameter")
        targets = [single] if single else [one for one in parameters.named_children if one.type != "ERROR"]
        for at, target in enumerate(targets):
            self.bind(target, args[at] if at < len(args) else marks.UNKNOWN)

    VISITORS = visitors(
        {
            Walker.statements: "unary_expression try_statement while_statement for_statement"
            " expression_statement",
            Walker.constant: "number true false null undefined",
            Walker.ignore: "comment regex hash_bang_line function_declaration",
            Walker.identifier: "identifier this import",
            Walker.sequence: "array",
            Walker.return_statement: "return_statement",
            Walker.if_statement: "if_statement",
            Walker.define: "function_expression arrow_function generator_function_declaration",
            block: "program statement_block",
            export_statement: "export_statement",
            import_statement: "import_statement",
            string: "string template_string",
            object_literal: "object class_body",
            class_declaration: "class_declaration class",
            assignment: "variable_declarator assignment_expression augmented_assignment_expression",
            member_expression: "member_expression",
            subscript_expression: "subscript_expression",
            binary_expression: "binary_expression",
            ternary_expression: "ternary_expression",
            for_in_statement: "for_in_statement",
            call_expression: "call_expression new_expression",
        }
    )
