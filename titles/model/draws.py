"""This module draws numbers as 18xx.games does, so that a seed sets a game up as it does there."""

from collections.abc import Iterable

MODULUS = 2**31
MAX_EXACT_DOUBLE = 2**53


def portable_seed(seed: int) -> int:
    """Return a seed that sets up the same game, and that a browser reads without rounding it."""
    return seed if abs(seed) <= MAX_EXACT_DOUBLE else seed % MODULUS


class SiteRandom:
    def __init__(self, seed: int) -> None:
        self.last = seed % MODULUS

    def draw(self) -> int:
        self.last = (1103515245 * self.last + 12345) % MODULUS
        return self.last

    def shuffled(self, items: Iterable[str]) -> list[str]:
        return [item for _, item in sorted([(self.draw(), item) for item in items])]
