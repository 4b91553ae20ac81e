"""The workbook: its sheets, read when first needed, and what its names and tables stand for."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from ....reading.package import WORKBOOK, Package, refusing_damage
from .blocks import Block, Error, Unfollowed
from .cells import read_sheet, shared_texts
from .places import Area, Place
from .sheet import Sheet, blank
from .syntax import MOST_NODES, parse, relative
from .tree import Call, Edge, Name, Node, Ref, bare, call

_MOST_LINKS = 10  # from a cell to the cell that it merely repeats


@dataclass(frozen=True)
class Table:
    body: Area
    headers: int  # rows above the body
    totals: int  # and below it
    columns: list[str]


class Book:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._root, links = package.workbook, package.links(WORKBOOK)
        self.paths = package.sheet_paths
        self.worksheets = [name for name, path in self.paths.items() if "worksheets/" in path]
        self._linked = [links.get(link.get("id", ""), "") for link in self._root.iter("externalReference")]
        tabs = {str(index): name for index, name in enumerate(self.paths)}
        self.names = {
            (tabs.get(name.get("localSheetId", "")), name.get("name", "").casefold()): name.text or ""
            for name in self._root.iter("definedName")
        }
        self._spelled = {name.casefold(): name for name in self.paths}
        self._sheets: dict[str, Sheet] = {}
        self._trees: dict[tuple[str, str], Node] = {}

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            if name in self.worksheets:
                self._sheets[name] = read_sheet(self.package, name, self.paths[name], self._texts)
            else:
                self._sheets[name] = self._linked_sheet(name)
        return self._sheets[name]

    def has_formulas(self, name: str) -> bool:
        """Without parsing the sheet, which may be a long one of plain data."""
        if name in self._sheets:
            return bool(self._sheets[name].formulas)
        return b"f>" in self.package.read(self.paths[name])

    def block(self, area: Area) -> Block:
        return self.sheet(area.sheet).block(area)

    def value(self, place: Place) -> object:
        return self.sheet(place.sheet).value(place)

    def tree(self, relative_text: str, sheet: str) -> Node:
        """With every name, table column and LET variable replaced by what it stands for."""
        if (relative_text, sheet) not in self._trees:
            self._trees[relative_text, sheet] = self._resolved(parse(relative_text), sheet, {}, count())
        return self._trees[relative_text, sheet]

    def stored_tree(self, text: str, sheet: str) -> Node:
        """Of a formula that stands in no cell, such as a name's or a chart's."""
        return self.tree(relative(text, Place(sheet, 0, 0)), sheet)

    def tree_at(self, place: Place) -> Node:
        """None for a cell without a formula."""
        formula = self.sheet(place.sheet).formula_at.get(place)
        return self.tree(formula.text, place.sheet) if formula else None

    def followed(self, node: Node, at: Place) -> tuple[Node, Place]:
        """Past references to one cell's formula, or to the whole of an array formula."""
        for _ in range(_MOST_LINKS):
            node = bare(node)
            if isinstance(node, Call) and node.function == "ANCHORARRAY" and node.arguments:
                node = node.arguments[0]
            if not isinstance(node, Ref):
                break
            area = node.area(at)
            whole = area.size == 1 or self.sheet(area.sheet).arrays.get(area.first) == area
            if not whole or (tree := self.tree_at(area.first)) is None:
                break
            node, at = tree, area.first
        return bare(node), at

    def _resolved(self, node: Node, sheet: str, variables: dict[str, Node], steps: "count[int]") -> Node:
        def inner(part: Node, known: dict[str, Node] = variables) -> Node:
            return self._resolved(part, sheet, known, steps)

        # Names may refer to themselves, or double at each step.
        if isinstance(node, Call | Name) and next(steps) > MOST_NODES:
            raise Unfollowed("audit.formula_too_long")
        match node:
            case Ref(str(named)):
                return replace(node, sheet=self._spelled.get(named.casefold(), named))
            case Call("LET", (*pairs, result)):
                known = dict(variables)
                for variable, value in zip(pairs[::2], pairs[1::2], strict=False):
                    if isinstance(variable, Name):
                        known[variable.name.casefold()] = inner(value, known)
                return _enclosed(inner(result, known))
            case Call(function, arguments):
                return Call(function, tuple(map(inner, arguments)))
            case Name(scope, name, columns):
                key = name.casefold()
                if key in variables:
                    return _enclosed(inner(variables[key]))
                if text := self.names.get((scope or sheet, key)) or self.names.get((None, key)):
                    return _enclosed(inner(parse(relative(f"({text})", Place(sheet, 0, 0))), {}))
                if key in self._tables and not (scope or "").startswith("["):
                    return _part_of(self._tables[key], columns or "")
        return node

    @cached_property
    def _texts(self) -> list[str]:
        return shared_texts(self.package)

    @cached_property
    def _tables(self) -> dict[str, Table]:
        tables = {}
        for sheet in self.worksheets:
            for path in self.package.linked(self.paths[sheet], "tables/"):
                root = self.package.tree(path)
                with refusing_damage():
                    whole = Area.at(sheet, root.attrib["ref"])
                    headers, totals = int(root.get("headerRowCount", 1)), int(root.get("totalsRowCount", 0))
                names = [column.get("name", "") for column in root.iter("tableColumn")]
                columns = [re.sub("_x000a_", "\n", name.casefold()) for name in names]
                body = whole._replace(top=whole.top + headers, bottom=whole.bottom - totals)
                tables[root.get("displayName", "").casefold()] = Table(body, headers, totals, columns)
        return tables

    def _linked_sheet(self, name: str) -> Sheet:
        """Another file's sheet, as far as this one keeps a copy of its cells."""
        found = re.fullmatch(r"\[(\d{1,4})\](.+)", name)
        path = dict(enumerate(self._linked, 1)).get(int(found[1])) if found else None
        if not found or path not in self.package.paths:
            raise Unfollowed("audit.no_sheet", sheet=name)
        root = self.package.tree(str(path))
        names = {str(index): tab.get("val") for index, tab in enumerate(root.iter("sheetName"))}
        copies = [copy for copy in root.iter("sheetData") if names.get(copy.get("sheetId", "")) == found[2]]
        cells: dict[Place, object] = {}
        with refusing_damage():
            for cell in (cell for copy in copies for cell in copy.iter("cell")):
                if text := cell.findtext("v"):
                    read = {"n": float, "e": Error}.get(cell.get("t", "n"), str)
                    cells[Place.at(name, cell.attrib["r"])] = read(text)
        if not cells:
            raise Unfollowed("audit.no_sheet", sheet=name)
        extent = Area.around(list(cells))
        values = blank(extent.bottom + 1, extent.right + 1).others
        for place, value in cells.items():
            values[place[1:]] = value
        return Sheet(name, Block.of(values))


def _enclosed(node: Node) -> Node:
    """In brackets if it needs them to stand in a name's place."""
    node = bare(node)
    is_operation = isinstance(node, Call) and not node.function[0].isalpha() and node.function != "()"
    return call("()", node) if is_operation else node


def _part_of(table: Table, brackets: str) -> Node:
    """Such as [Sales], [[#Headers],[Jan]:[Dec]] or [[#This Row],[Month]]."""
    items = [item.casefold() for item in re.findall(r"\[((?:'.|[^\[\]'])+)\]", brackets)]
    named = [re.sub("'(.)", r"\1", item) for item in items if not item.startswith("#")]
    if not set(named) <= set(table.columns):
        return Error("#REF!")
    area = table.body
    if indices := [area.left + table.columns.index(name) for name in named]:
        area = area._replace(left=min(indices), right=max(indices))
    if "#this row" in items:
        return replace(Ref.to(area), top=Edge(0, False), bottom=Edge(0, False))
    first, last = area.top - table.headers, area.bottom + table.totals
    spans = {"#all": (first, last), "#headers": (first, first), "#totals": (last, last)}
    rows = [row for item in items if item[0] == "#" for row in spans.get(item, (area.top, area.bottom))]
    return Ref.to(area._replace(top=min(rows), bottom=max(rows)) if rows else area)
