"""Replays an 18xx.games export through the rules, and writes a game as one."""
