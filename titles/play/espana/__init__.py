"""Holds the rules of 18España."""
