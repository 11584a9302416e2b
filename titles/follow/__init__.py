"""Follows an export's log to the state of its game, for any title. docs/following.md explains it."""
