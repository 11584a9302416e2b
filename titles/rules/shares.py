"""These rules say who holds a company's certificates, and who presides."""

from collections.abc import Callable, Collection, Iterable, Mapping

PRESIDENTS = 0
"""This is the number of the president's certificate."""

# Who else can hold a certificate. No player's id has brackets.
TREASURY = "(treasury)"
MARKET = "(market)"
OUT_OF_PLAY = "(out of play)"


class Certificates(dict[int, str]):
    """Maps each number to its holder, longest held first. States share these, so they never change."""

    __slots__ = ("counts",)

    def __init__(self, holders: Mapping[int, str]) -> None:
        super().__init__(holders)
        listed = list(holders.values())
        self.counts = {holder: listed.count(holder) for holder in dict.fromkeys(listed)}
        """This counts the certificates of each holder who has any."""

    def __reduce__(self) -> tuple[object, ...]:
        return Certificates, (dict(self),)

    def given(self, numbers: Iterable[int], holder: str) -> "Certificates":
        """Return a copy with these as the holder's newest, whether or not they existed."""
        moved = dict.fromkeys(numbers, holder)
        return Certificates({number: old for number, old in self.items() if number not in moved} | moved)

    def without(self, numbers: Collection[int]) -> "Certificates":
        return Certificates({number: holder for number, holder in self.items() if number not in numbers})

    def of(self, holder: str) -> list[int]:
        return [number for number, owner in self.items() if owner == holder]


def heir(others: Iterable[str], held: Callable[[str], int], least: int) -> str | None:
    """Return who of the others holds most, if that is `least` or more. A tie goes to the first."""
    largest = max(others, key=held, default=None)
    return largest if largest and held(largest) >= least else None
