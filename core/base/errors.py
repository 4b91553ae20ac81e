"""The error that users' input can cause."""

from .notices import Cure, Notice


class InputError(ValueError):
    """Input that cannot be used. Its `message` names the cause and the cure, in either language."""

    def __init__(self, key: str, /, *cures: Cure, **values: object) -> None:
        self.message = Notice(key, *cures, level="error", **values)
        super().__init__(self.message.text())

    @classmethod
    def of(cls, notice: Notice) -> "InputError":
        return cls(notice.key, *notice.cures, **notice.values)

    def __reduce__(self) -> tuple[object, ...]:
        """A process pool rebuilds an error by passing its text to `__init__`, which takes a key."""
        return _restored, (type(self), self.args), self.__dict__


def _restored(kind: type[InputError], arguments: tuple[object, ...]) -> InputError:
    return kind.__new__(kind, *arguments)
