"""The 18xx.games game export: replaying one, and writing a game as one."""
