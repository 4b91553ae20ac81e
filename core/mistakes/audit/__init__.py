"""Check a workbook: find each regression in it, refit it exactly, and say which are wrong."""

from .finding import Finding
from .outcome import Audit, audit_workbook
from .regression import Regression

__all__ = ["Audit", "Finding", "Regression", "audit_workbook"]
