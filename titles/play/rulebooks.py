"""Which family's rules a title is played by, and how a game of it begins."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, quote
from titles.formats import values
from titles.model import catalogue
from titles.model.title import Title, facts_of
from titles.play import release1
from titles.play.core import shares
from titles.play.core.holders import MARKET, TREASURY, Player
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import advance
from titles.play.espana.rulebook import Espana
from titles.play.family1817.rulebook import Family1817


class Family(NamedTuple):
    rulebook: Rulebook


class Setup(NamedTuple):
    title: str
    players: tuple[tuple[str, str], ...]
    """Each one's id and name, in seating order."""
    seed: int
    options: tuple[str, ...]
    release_1: bool = False
    """Whether the game was begun in release 1, and so is played under its rules."""


_FAMILIES = {
    "1817": Family(Family1817()),
    "18ESP": Family(Espana()),
}


def family_of(title: Title) -> Family:
    return _FAMILIES[facts_of(title).family]


def checked_setup(
    title: str | Title, players: Sequence[str] | Mapping[str, str], seed: int, options: Iterable[str] | None
) -> Setup:
    played = catalogue.title(title.name if isinstance(title, Title) and title.built_in else title)
    cash = facts_of(played).starting_cash
    listed = options if isinstance(options, str) else list(options or ())
    chosen = values.choose_all("or unsupported option", listed, played.options)
    if not isinstance(values.plain(seed), int):
        raise BadInput(f"the seed must be a whole number, not {quote(seed)}")
    return Setup(played.name, _seating(players, cash), int(seed), tuple(sorted(set(chosen))))


def opening_state(setup: Setup) -> State:
    title = catalogue.title(setup.title)
    facts, rulebook = facts_of(title), family_of(title).rulebook
    if setup.release_1:
        rulebook = release1.RULEBOOKS[facts.family]
    seated = {key: Player(id=key, name=name) for key, name in setup.players}
    phase = next(iter(title.phases))
    state = State(title, facts, rulebook, frozenset(setup.options), seated, Board(title.map), phase)
    lacking = [option for option in setup.options if option in facts.not_on_site]
    state.site_obstacles = tuple(f"18xx.games does not have the option {option}" for option in lacking)
    if setup.release_1:
        state.site_obstacles += (release1.SITE_OBSTACLE,)
    for player in seated.values():
        state.bank.pay(player, facts.starting_cash[str(len(seated))])
    rulebook.set_up(state, setup.seed)
    advance(state)
    return state


def scores_of(setup: Setup, state: State) -> dict[str, int]:
    return {key: shares.score(state, state.players[key]) for key, _ in setup.players}


def _seating(
    players: Sequence[str] | Mapping[str, str], cash: Mapping[str, int]
) -> tuple[tuple[str, str], ...]:
    if isinstance(players, int):
        raise BadInput("give the players' names, not their number")
    pairs = (
        players.items() if isinstance(players, Mapping) else [(name, name) for name in values.items(players)]
    )
    seating = tuple((values.text(key), values.text(name)) for key, name in pairs)
    if str(len(seating)) not in cash:
        raise BadInput(
            f"this title is for {min(map(int, cash))} to {max(map(int, cash))} players, not {len(seating)}"
        )
    ids = [key for key, _ in seating]
    if len(set(ids) - {"", TREASURY, MARKET}) < len(ids):
        raise BadInput("each player needs a name or id of their own")
    return seating
