"""This package reads and writes the log, the ids and the routes of 18xx.games."""
