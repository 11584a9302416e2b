"""Sets 18USA up from the seed: the red areas' values, the privates, the metropolises and the subsidies."""

from titles.follow.state import FollowedState
from titles.model.draws import SiteRandom
from titles.model.title import Marker

RED_AREAS = ("A27", "J20", "I9", "A15", "B2", "J24", "E1")
RED_VALUES = (
    *("20/30/40/50", "20/30/40/60", "20/30/50/60", "20/30/50/60", "20/30/60/90", "20/40/50/80"),
    *("30/40/40/50", "30/40/50/60", "30/50/60/80", "30/50/60/80", "40/50/40/40"),
)
METROPOLISES = {
    "G3": ("X05", 3),
    "E11": ("X04s", 0),
    "H14": ("X03", 0),
    "H22": ("X01", 0),
    "I19": ("X06", 0),
    "D20": ("X02", 1),
}
SUBSIDISED = ("B8", "B14", "C3", "D6", "D14", "E3", "E7", "E23", "G7", "G11", "G27", "H8", "I13", "I25")
PRIVATES_KEPT = {
    range(5, 7): 1,
    range(7, 12): 2,
    range(12, 19): 3,
    range(19, 24): 2,
    range(24, 29): 2,
    range(29, 31): 1,
}
RESOURCE_SUBSIDY = 16


def set_up(state: FollowedState) -> dict[str, int]:
    """Set the map up, and return the number of the subsidy on each hex that has one."""
    random = SiteRandom(state.seed or 0)
    for hex, values in zip(RED_AREAS, random.shuffled(RED_VALUES), strict=False):
        mark_area(state, hex, values)
    certain = ["P1", "P2", "P3", "P4"]
    if (state.player_count or 0) >= 5:
        certain.append("P10")
    drawn = []
    for numbers, count in PRIVATES_KEPT.items():
        names = [f"P{number}" for number in numbers]
        drawn += random.shuffled(name for name in names if name not in certain)[-count:]
    state.unbought = frozenset([*certain, *drawn])
    for hex in random.shuffled(METROPOLISES)[:3]:
        make_metropolis(state, hex)
    subsidies = dict(zip(SUBSIDISED, map(int, random.shuffled(map(str, range(1, 17)))), strict=False))
    if state.unbought >= {"P12", "P18", "P24", "P28"}:  # so no resource is left over
        return {hex: number for hex, number in subsidies.items() if number != RESOURCE_SUBSIDY}
    return subsidies


def mark_area(state: FollowedState, hex: str, marker: str, company: str | None = None) -> None:
    """Put the marker on each hex of a red area. One of no company replaces the area's values."""
    mexico = state.title.regions["Mexico"]
    area = sorted(mexico) if hex in mexico else [hex]
    kept = [each for each in state.markers if company or each.company or each.hex not in area]
    state.markers = (*kept, *[Marker(each, marker, company) for each in area])


def make_metropolis(state: FollowedState, hex: str) -> None:
    tile, rotation = METROPOLISES[hex]
    state.board = state.board.lay(hex, state.title.tile(tile), rotation)
    state.copies.lay(hex, f"{tile}-0")
