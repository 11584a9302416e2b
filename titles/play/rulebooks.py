"""Finds the family whose rules a title is played by, and begins a game of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, quote
from titles.formats import values
from titles.model import catalogue
from titles.model.state import Moment
from titles.model.title import Title, facts_of
from titles.model.title_reader import with_options
from titles.play import release1
from titles.play.core import shares
from titles.play.core.holders import Player
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import advance
from titles.play.espana.rulebook import Espana
from titles.play.family1817.rulebook import Family1817
from titles.rules import trains
from titles.rules.events import announce
from titles.rules.shares import MARKET, TREASURY


class Setup(NamedTuple):
    title: Title
    players: tuple[tuple[str, str], ...]
    """Each is an id and a name, in seating order."""
    seed: int
    options: tuple[str, ...]
    release_1: bool = False
    """A game that was begun in release 1 is played under its rules."""


_RULEBOOKS = {"1817": Family1817(), "18ESP": Espana()}


def rulebook_of(title: Title) -> Rulebook:
    return _RULEBOOKS[facts_of(title).family]


def checked_setup(
    title: str | Title, players: Sequence[str] | Mapping[str, str], seed: int, options: Iterable[str] | None
) -> Setup:
    played = title if isinstance(title, Title) else catalogue.title(title)
    cash = facts_of(played).starting_cash
    listed = options if isinstance(options, str) else list(options or ())
    chosen = tuple(sorted(set(values.choose_all("or unsupported option", listed, played.options))))
    if not isinstance(values.plain(seed), int):
        raise BadInput(f"the seed must be a whole number, not {quote(seed)}")
    return Setup(with_options(played, chosen), _seating(players, cash), int(seed), chosen)


def opening_state(setup: Setup) -> State:
    title = setup.title
    facts = facts_of(title)
    rulebook = release1.RULEBOOKS[facts.family] if setup.release_1 else rulebook_of(title)
    seated = {key: Player(id=key, name=name) for key, name in setup.players}
    state = State(
        title=title,
        board=Board(title.map),
        phase=next(iter(title.phases)),
        options=frozenset(setup.options),
        depot=trains.full_depot(title, len(seated)),
        player_count=len(seated),
        seed=setup.seed,
        facts=facts,
        rules=rulebook,
        players=seated,
        site_obstacles=tuple(_site_obstacles(setup)),
    )
    announce(state, Moment("set-up"))
    for player in seated.values():
        state.bank.pay(player, facts.starting_cash[str(len(seated))])
    rulebook.set_up(state, setup.seed)
    advance(state)
    return state


def _site_obstacles(setup: Setup) -> Iterator[str]:
    title = setup.title
    is_known = title.name in catalogue.title_names()
    if not (title.built_in or (is_known and replace(title, built_in=True) == catalogue.title(title.name))):
        yield "its title is not one of 18xx.games, so the title's file is needed to open it"
    for option in setup.options:
        if option in facts_of(title).not_on_site:
            yield f"18xx.games does not have the option {option}"
    if setup.release_1:
        yield "the game was begun under the rules of bestrun 1.0, which differ from the site's"


def scores_of(setup: Setup, state: State) -> dict[str, int]:
    return {key: shares.score(state, state.players[key]) for key, _ in setup.players}


def _seating(
    players: Sequence[str] | Mapping[str, str], cash: Mapping[str, int]
) -> tuple[tuple[str, str], ...]:
    if isinstance(players, int):
        raise BadInput("give the players' names, not their number")
    if not isinstance(players, Mapping):
        seating = tuple((values.text(name), values.text(name)) for name in values.items(players))
    else:
        seating = tuple((values.text(key), values.text(name)) for key, name in players.items())
    if str(len(seating)) not in cash:
        counts = [int(count) for count in cash]
        raise BadInput(f"this title is for {min(counts)} to {max(counts)} players, not {len(seating)}")
    ids = [key for key, _ in seating]
    if len(set(ids) - {"", TREASURY, MARKET}) < len(ids):
        raise BadInput("each player needs a name or id of their own")
    return seating
