"""Holds the rules of 1817, 1817NA, 1817WO and 1877."""
