"""What the seed decides as a game of a played title is set up."""

from titles.model.draws import SiteRandom
from titles.model.state import GameState
from titles.model.title import facts_of
from titles.rules.fitting import possible_mines

MINES = 2


def mines(state: GameState) -> frozenset[str]:
    return frozenset(SiteRandom(state.seed or 0).shuffled(possible_mines(state.title, state.options))[:MINES])


def left_out(state: GameState, generator: SiteRandom) -> frozenset[str]:
    """Return the companies that are not in this game. They leave no token on the map."""
    facts = facts_of(state.title)
    if "core" in state.options:
        return frozenset(facts.not_in_core)
    drawn = []
    for group, count in facts.left_out.items():
        members = [id for id, each in state.title.companies.items() if (each.region or each.kind) == group]
        drawn += generator.shuffled(members)[:count]
    return frozenset(drawn)
