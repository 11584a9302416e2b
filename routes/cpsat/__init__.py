"""This is the CP-SAT engine. docs/solver.md explains the model."""
