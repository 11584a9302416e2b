"""Trains, route rules and runs, as plain data."""
