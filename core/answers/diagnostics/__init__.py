"""When not to trust a fit: what its residuals and leverages show, in plain sentences."""

from .diagnosis import Diagnosis, diagnose

__all__ = ["Diagnosis", "diagnose"]
