"""Plays whole games, and calls the solver each time a company runs."""
