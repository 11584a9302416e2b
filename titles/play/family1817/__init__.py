"""Holds the rules of 1817, 1817NA, 1817WO, 1877, 18DE and 18 Hiawatha."""
