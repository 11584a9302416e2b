"""The numba search. docs/solver.md explains the method."""
