"""This package solves many positions at once."""
