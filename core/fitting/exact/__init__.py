"""The referee: least squares of the numbers as typed. It shares no arithmetic with the methods."""

from .solution import Solution, solve_exactly

__all__ = ["Solution", "solve_exactly"]
