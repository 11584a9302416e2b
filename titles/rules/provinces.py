"""This module counts the borders between provinces, by which some titles price a token."""

from collections.abc import Iterable

from titles.formats.track_rules import Province


def borders_between(provinces: dict[str, Province], hex: str, others: Iterable[str]) -> int:
    """Return the fewest borders from the city on that hex to any of the others, or 0 if none leads there."""
    cities = set(others)
    reached = {name for name, province in provinces.items() if hex in province.cities}
    for count in range(len(provinces)):
        if any(cities.intersection(provinces[name].cities) for name in reached):
            return count
        named = {beyond for name in reached for beyond in provinces[name].borders}
        reached |= named | {name for name, each in provinces.items() if reached.intersection(each.borders)}
    return 0
