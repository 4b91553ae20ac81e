"""A browser tab's work: its tables, each with its analysis. Widgets only show and change what is here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from difflib import SequenceMatcher
from typing import Any

from sixfit.analysis.choices import OF_THE_DATA, OF_THE_FORMULA, Analysis
from sixfit.analysis.examples import Example
from sixfit.base.messages import LANGUAGES
from sixfit.base.notices import Cure, Notice
from sixfit.mistakes.audit import Audit
from sixfit.reading import Table

EARLIER = "earlier-"
_MOST_EARLIER = 5
_WORK_ON_CELLS = {*OF_THE_DATA, "where", "calculated"}
# Choices that mean something only under one value of another, and wait on a shelf while it has any other.
_BELONG_TO = {
    "sheet": tuple(each.name for each in fields(Analysis) if each.name != "sheet"),
    "model": OF_THE_FORMULA,
    "x": ("predict",),
    "y": ("inverse",),
}
_MOST_UNDONE = 200
_LONGEST_CORRECTION = 3  # bytes
Shelf = dict[tuple[str, object], dict[str, Any]]


@dataclass(eq=False)
class Source:
    """A table that was pasted, uploaded or picked from the examples."""

    id: str
    data: bytes
    file_name: str | None = None
    example: Example | None = None
    analysis: Analysis = field(default_factory=Analysis)
    opened: bool = False  # whether any analysis that the file carries has been taken up
    opening: tuple[Notice, ...] = ()
    sheets: tuple[str, ...] = ()
    formula: str = "a*x+b"  # the last one typed
    decimal: str | None = None  # for copying, where the user has said
    audit: Audit | Notice | None = None  # a workbook's check, or why it has none
    workbook: "Source | None" = None  # the one whose regression this table copies
    _columns: dict[int, str] = field(default_factory=dict)
    _followed: bytes = b""  # the data that had those columns
    _across: bool = False  # whether the analysis' row numbers count columns
    _shelf: Shelf = field(default_factory=dict)
    _past: deque[tuple[Analysis, Shelf]] = field(default_factory=lambda: deque(maxlen=_MOST_UNDONE))
    _undone: deque[tuple[Analysis, Shelf]] = field(default_factory=deque)

    def key(self, setting: str) -> str:
        return f"{self.id}-{setting}"

    def change(self, **changes: Any) -> None:
        self.take(self.analysis.changed(**changes))

    def apply(self, cure: Cure) -> None:
        self.take(self.analysis.cured(cure))

    def toggle_rows(self, rows: set[int]) -> None:
        self.change(exclude=self.analysis.exclude ^ rows)

    def take(self, analysis: Analysis) -> None:
        """Every change comes through here."""
        before = self.analysis
        changed = {
            each.name for each in fields(before) if getattr(before, each.name) != getattr(analysis, each.name)
        }
        if not changed:
            return
        self._past.append((before, dict(self._shelf)))
        self._undone.clear()
        for owner, names in _BELONG_TO.items():
            if owner not in changed:
                continue
            self._shelf[owner, getattr(before, owner)] = {name: getattr(before, name) for name in names}
            kept = [name for name in names if name not in changed or name not in analysis.chosen()]
            shelved = self._shelf.pop((owner, getattr(analysis, owner)), {})
            analysis = replace(analysis.without(*kept), **{name: shelved[name] for name in kept if shelved})
            if owner == "sheet":
                self._columns, self.opening = {}, ()
                break
        self.opening = tuple(n for n in self.opening if not any(changed & c.changes.keys() for c in n.cures))
        self.analysis = analysis

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        self._step(self._past, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._past)

    def _step(self, origin: deque[tuple[Analysis, Shelf]], other: deque[tuple[Analysis, Shelf]]) -> None:
        if origin:
            other.append((self.analysis, self._shelf))
            self.analysis, self._shelf = origin.pop()
            self._columns = {}  # that analysis names the columns as its own reading has them

    def _restate_history(self, restated: Callable[[Analysis], Analysis]) -> None:
        for steps in (self._past, self._undone):
            for place, (analysis, shelf) in enumerate(list(steps)):
                steps[place] = restated(analysis), shelf

    def start(self, analysis: Analysis, opening: tuple[Notice, ...]) -> None:
        """Takes up a whole analysis that was made for the table as it is."""
        if self.opened:
            self._past.append((self.analysis, dict(self._shelf)))
        self.analysis, self.opening, self.opened, self._columns = analysis, opening, True, {}

    def follow(self, table: Table) -> None:
        """A chosen column stays chosen when its header is corrected or translated."""
        before, now = self._columns, {column.position: column.name for column in table.columns}
        if gone := {position: name for position, name in before.items() if name not in now.values()}:
            in_place = now if before.keys() == now.keys() else {}
            names = {name: in_place.get(at) for at, name in gone.items()}

            def renamed(analysis: Analysis) -> Analysis:
                return analysis.with_columns_renamed(names).with_formulas_renamed(names)

            self.analysis = renamed(self.analysis)
            if self.data != self._followed:  # the file's own headers changed, which no undo takes back
                self._restate_history(renamed)
        self._columns, self._followed, self._across = now, self.data, table.read_as.layout == "rows"

    def correct(self, data: bytes) -> bool:
        """Takes up text that keeps most of this table's lines, and moves each choice with its row."""
        old, new = self.data.splitlines(), data.splitlines()
        if 2 * len(set(old) & set(new)) <= len(set(old)) and not _a_keystroke_apart(self.data, data):
            return False
        same: dict[int, int] = {}
        retyped: dict[int, int] = {}
        for tag, first, stop, new_first, new_stop in SequenceMatcher(None, old, new).get_opcodes():
            rows = dict(zip(range(first + 1, stop + 1), range(new_first + 1, new_stop + 1), strict=False))
            (same if tag == "equal" else retyped).update(rows)
        added = {row: row + len(new) - len(old) for row in self.analysis.edited_rows if row > len(old)}
        # A row that was left out and is now corrected is wanted back.
        corrected = set() if self._across else set(retyped)

        def moved(before: Analysis) -> Analysis:
            after = replace(before, exclude=before.exclude - corrected).with_rows_renumbered(
                same | retyped | added
            )
            return replace(before, edits=after.edits) if self._across else after

        self.data, self.analysis = data, moved(self.analysis)
        self._restate_history(moved)
        return True


def _a_keystroke_apart(old: bytes, new: bytes) -> bool:
    """In a table of two lines, one digit changes half of them."""
    start = _bytes_shared(old, new)
    end = _bytes_shared(old[start:][::-1], new[start:][::-1])
    return max(len(old), len(new)) - start - end <= _LONGEST_CORRECTION


def _bytes_shared(old: bytes, new: bytes) -> int:
    differences = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differences, min(len(old), len(new)))


@dataclass(eq=False)
class Workspace:
    sources: dict[str, Source] = field(default_factory=dict)
    pasted: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # of the page itself, such as the view on show

    def put(self, way: str, source: Source) -> None:
        """The table that it replaces stays in the list if the user has worked on its cells."""
        earlier = self.sources.get(way)
        if earlier and earlier.analysis.chosen().keys() & _WORK_ON_CELLS:
            self.sources[f"{EARLIER}{earlier.id}"] = earlier
            for oldest in [key for key in self.sources if key.startswith(EARLIER)][:-_MOST_EARLIER]:
                del self.sources[oldest]
        self.sources[way], self.settings["source"] = source, way

    @property
    def size(self) -> int:
        return len(self.pasted) + sum(len(source.data) for source in list(self.sources.values()))

    @property
    def has_work(self) -> bool:
        return any(
            not source.example or source.analysis not in map(source.example.analysis_in, LANGUAGES)
            for source in self.sources.values()
        )
