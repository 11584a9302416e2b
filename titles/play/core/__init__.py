"""Holds what the rules of all titles share: the state, the steps of a turn, shares, trains and track."""
