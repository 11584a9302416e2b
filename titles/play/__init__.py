"""The rules layer: plays whole games, and calls the solver each time a company runs.

This package holds what all titles share. `family1817` and `espana` are the two rulebooks.
"""
