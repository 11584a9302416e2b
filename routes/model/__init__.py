"""This package holds trains, route rules and runs, as plain data."""
