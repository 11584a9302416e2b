"""The search against CP-SAT, on boards with more stops than the naive oracle takes or the search ranks."""

import pytest

import bestrun
from bestrun import Train
from tests.support.late_boards import late_board

LINEUPS = {
    "plain": [Train("6", 6)],
    "with small stops": [Train("4+3", 4, small_stops=3)],
    "skipping small stops": [Train("6", 6, small_stops=99, pays=6)],
    "skipping any": [Train("4/7", 7, pays=4)],
    "two": [Train("4", 4, small_stops=99, pays=4), Train("5", 5)],
}


@pytest.mark.parametrize("lineup", LINEUPS)
@pytest.mark.parametrize("seed", range(3))
def test_the_engines_agree(lineup, seed):
    position = late_board(10, LINEUPS[lineup], seed)
    by_search, by_cpsat = (bestrun.solve(position, engine=engine) for engine in ("search", "cpsat"))
    assert by_search.optimal
    assert by_cpsat.optimal
    assert by_search.total == by_cpsat.total > 0
