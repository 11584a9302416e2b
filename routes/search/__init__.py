"""This is the search engine, compiled by numba. docs/solver.md explains the method."""
