"""Titles, positions, their files, and whole games. Knows no terminal, and not how routes are found."""
