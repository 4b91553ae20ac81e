"""Uses of a fit: predictions, inverses, statistics and diagnostics."""

from .questions import Answers, Questions, answer

__all__ = ["Answers", "Questions", "answer"]
