"""These rules say what the seed decides as a game of a played title is set up."""

from collections.abc import Sequence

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


def pyramid(state: GameState, tops: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Deal the privates in rows of one, two and so on. One of `tops` is the first, and the others go."""
    generator = SiteRandom(state.seed or 0)
    top, *gone = generator.shuffled(tops)
    deck = generator.shuffled(private for private in state.title.privates if private not in gone)
    deck.remove(top)
    rows: list[tuple[str, ...]] = [(top,)]
    while deck:
        length = len(rows) + 1
        rows.append(tuple(deck[:length]))
        del deck[:length]
    return tuple(rows)
