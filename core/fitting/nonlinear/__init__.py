"""Least squares for any formula: a seeded search for the best minimum, then its last digits."""

from .minimum import CurveFit, fit_curve

__all__ = ["CurveFit", "fit_curve"]
