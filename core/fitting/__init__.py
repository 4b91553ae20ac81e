"""The fit itself: the exact solution, or a formula's converged one."""
