"""Follows the board through an export, for titles that have no rules layer. docs/following.md explains it.

It tracks only what decides a run: tiles, tokens, trains, the phase and a few perks. It plays no money.
"""
