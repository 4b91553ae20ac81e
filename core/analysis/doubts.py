"""The reader's questions with both their answers. One whose answers are the same need not be asked."""

from collections.abc import Callable, Iterator, Sequence
from weakref import WeakKeyDictionary

from ..base.display import rounded
from ..base.errors import InputError
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.equation import equation, plain
from ..fitting.fit import Fit

# Typing a value to predict makes new results of the same fit, which must not cost another fit.
_WEIGHED: WeakKeyDictionary[Fit, list[Notice]] = WeakKeyDictionary()


def weighed(notices: Sequence[Notice], fit: Fit, fit_after: Callable[[Cure], Fit]) -> list[Notice]:
    """`notices` are those of `fit`, and `fit_after` gives the fit that a cure leads to."""
    if fit not in _WEIGHED:
        _WEIGHED[fit] = list(_weighed(notices, fit, fit_after))
    return _WEIGHED[fit]


def _weighed(notices: Sequence[Notice], fit: Fit, fit_after: Callable[[Cure], Fit]) -> Iterator[Notice]:
    questions = [notice for notice in notices if notice.level == "question" and "answers" in notice.values]
    asked_about = {row for question in questions for row in question.rows}
    for notice in notices:
        if notice in questions:
            yield from _answered(notice, fit, fit_after)
        elif notice.key != "reading.total_decides" or notice.rows[0] not in asked_about:
            yield notice


def _answered(question: Notice, fit: Fit, fit_after: Callable[[Cure], Fit]) -> Iterator[Notice]:
    cure = question.cures[0]
    try:
        other = fit_after(cure)
    except InputError:  # such as too few rows; the question stands without its answers
        yield question
        return
    if _shown(fit) == _shown(other):
        if "include" in cure.changes:  # a row was still left out
            yield Notice(question.key, cure, level="remark", **question.values)
        return
    fits = (other, fit) if "include" in cure.changes else (fit, other)
    by_slope = fit.problem.is_line and _shown(fit)[-1] != _shown(other)[-1]
    first, second = (_shown(each)[-1] if by_slope else plain(equation(each)) for each in fits)
    key = f"reading.{'slope' if by_slope else 'fit'}_{'with_rows' if question.rows else 'both_ways'}"
    answers = Message(key, rows=question.rows, first=first, second=second)
    yield Notice(question.key, cure, level="question", **question.values | {"answers": answers})


def _shown(fit: Fit) -> list[str]:
    return [rounded(coefficient, 3) for coefficient in fit.coefficients]
