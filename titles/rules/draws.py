"""These rules say what the seed decides as a game of a played title is set up."""

from titles.formats.game_facts import GameFacts
from titles.model.draws import SiteRandom
from titles.model.state import GameState
from titles.rules.fitting import possible_mines

MINES = 2


def mines(state: GameState) -> frozenset[str]:
    return frozenset(SiteRandom(state.seed or 0).shuffled(possible_mines(state.title, state.options))[:MINES])


def left_out(state: GameState, generator: SiteRandom) -> frozenset[str]:
    """Return the companies that are not in this game. They leave no token on the map."""
    facts = state.title.game or GameFacts()
    if "core" in state.options:
        return frozenset(facts.not_in_core)
    drawn = []
    for group, count in facts.left_out.items():
        members = [id for id, each in state.title.companies.items() if (each.region or each.kind) == group]
        drawn += generator.shuffled(members)[:count]
    return frozenset(drawn)
