"""What the user must be told about a result, with the means to act on it."""

from typing import Literal, cast

from .messages import Language, Message

# In the order shown. A question is a reading that the evidence leaves open and the answer depends on.
Level = Literal["error", "question", "warning", "remark"]
LEVELS: tuple[Level, ...] = ("error", "question", "warning", "remark")


class Cure:
    """New values for fields of the analysis. The page offers it as a button, and the command as options.

    `label` is the button's message, which may use those values. A value of `...` is the user's to give.
    Rows are added to those already chosen.
    """

    __slots__ = ("changes", "label")

    def __init__(self, label: str | Message, /, **changes: object) -> None:
        self.label = Message(label, **changes) if isinstance(label, str) else label
        self.changes = changes

    @property
    def complete(self) -> bool:
        return all(value is not ... for value in self.changes.values())


class Notice(Message):
    """A message with its level and cures. Its value `rows`, if it has one, lists rows of the user's file."""

    __slots__ = ("cures", "level")

    def __init__(self, key: str, /, *cures: Cure, level: Level = "warning", **values: object) -> None:
        super().__init__(key, **values)
        self.level, self.cures = level, cures

    @classmethod
    def of(cls, message: Message, level: Level = "warning") -> "Notice":
        """A plain message at this level. A notice stays as it is."""
        return message if isinstance(message, Notice) else cls(message.key, level=level, **message.values)

    @property
    def rows(self) -> list[int]:
        return cast("list[int]", self.values.get("rows", []))

    def to_dict(self, language: Language = "en") -> dict[str, object]:
        return super().to_dict(language) | {"level": self.level, "rows": self.rows}
