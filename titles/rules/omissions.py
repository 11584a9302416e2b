"""These rules name the ways to raise a run that are open to a company, and that `offers` does not list."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hexgrid.tracing.network import Network
from titles.formats.title_file import Private
from titles.formats.track_rules import Unplanned
from titles.model.position import Position
from titles.rules import destinations, tokens
from titles.rules.offers import private_price
from titles.rules.track import TrackRules
from titles.rules.treasury import treasury_rules


class Outlook(NamedTuple):
    """This is what the moves that are listed could come to in this turn."""

    reach: Callable[[], Network]
    is_short_of_cash: bool
    may_arrive: bool
    """It is true if the company might place its destination token."""


def omissions(position: Position, outlook: Outlook) -> Iterator[str]:
    """Yield each in words. The title file states it, or has the rule that brings it."""
    state = position.source
    for id in state.undecided:
        if id != position.company and id in state.companies and not position.turn.laid:
            yield f"the board that {id} would leave, if it chose to give up first"
    yield from _of_privates(position)
    yield from _of_president(position)
    yield from _of_track(position, outlook)
    yield from _of_tokens(position, outlook)


def way_to_more_cash(position: Position) -> str | None:
    """Return in words what the company could do for cash before it builds, if anything."""
    state = position.source
    rules = treasury_rules(state)
    if rules.issues_first:
        return "issues shares"
    prices = (private_price(state, position.company, name) for name in state.unbought or ())
    if rules.sells_privates and (position.privates or any(prices)):
        return "sells privates"
    return None


def _of_privates(position: Position) -> Iterator[str]:
    title = position.title
    state = position.source
    unused = _unused_privates(position)
    yield from [f"the power of {name}" for name, each in unused.items() if each.unplanned]
    opens_round = set(state.had_turn) <= {position.company}
    for name in sorted(state.unbought or ()):
        if opens_round and title.marker_of(name) and title.privates[name].uses > 1:
            yield f"the marker of {name}, which its holder may move as the round opens"
    layers = [each for each in unused.values() if each.lays and each.lays.cubes != "only"]
    if treasury_rules(state).acquires_privates and len(layers) > 1 and any(each.uses_lay for each in layers):
        yield "two privates on one lay"
    if tokens.token_rules(title).several_in_hex and any(each.places for each in unused.values()):
        yield "two tokens on one hex"


def _of_president(position: Position) -> Iterator[str]:
    for name in position.owner.at_hand or ():
        private = position.title.privates[name]
        flag = private.lifts
        lifts_a_bar = flag and flag in position.flags and position.bars(flag, "tile")
        if lifts_a_bar or (private.by_president and private.unplanned and not private.for_sale):
            yield f"the power of {name}"


def _unused_privates(position: Position) -> dict[str, Private]:
    """Return the privates with a use left that the company has, or could buy from its president."""
    state = position.source
    at_hand = position.owner.at_hand
    for_sale = [name for name in sorted(state.unbought or ()) if at_hand is None or name in at_hand]
    bought = [name for name in for_sale if private_price(state, position.company, name) is not None]
    privates = {name: position.title.privates[name] for name in (*position.owner.privates, *bought)}
    return {name: each for name, each in privates.items() if state.uses.count(name) < each.uses}


def _of_track(position: Position, outlook: Outlook) -> Iterator[str]:
    rules = TrackRules(position)
    if not position.turn.has_run:
        yield from [each.what for each in rules.track.unplanned if _is_open(position, each, outlook)]
    if stop := rules.allowance.more_for:
        yield f"the further lay that a {stop} brings"
    if position.company_facts.founding_tile and not position.board.homes(position.company):
        yield "the track from its first tile"
    may_waive = any(each.lays and each.lays.waives for each in _unused_privates(position).values())
    if may_waive and outlook.is_short_of_cash and not way_to_more_cash(position):
        yield "a private that pays for terrain"


def _is_open(position: Position, unplanned: Unplanned, outlook: Outlook) -> bool:
    if not (unplanned.places or unplanned.rival):
        return True
    reach = outlook.reach()
    holders = {holder for stop in reach.stops for holder in position.board.holders(stop)}
    if unplanned.rival and holders - {position.company, None}:
        return True
    used = {each.hex for each in position.markers if each.marker == unplanned.marker}
    return any(used.isdisjoint(place) and reach.edges.keys() & place for place in unplanned.places)


def _of_tokens(position: Position, outlook: Outlook) -> Iterator[str]:
    title = position.title
    state = position.source
    facts = position.company_facts
    if tokens.token_rules(title).destination == "run" and destinations.is_due(state, position.company):
        yield "the destination token that a connection run brings"
    is_open = outlook.may_arrive and facts.destination_city is None
    if is_open and len(position.board.tiles[facts.destination or ""].cities) > 1:
        yield "another city for the destination token"
    has_none = tokens.spare_tokens(title, position.board, position.owner) == 0
    if facts.neutral_tokens and not has_none:
        yield "a neutral token"
    may_convert = position.phase in treasury_rules(state).converts_in and not position.turn.first
    is_small = may_convert and position.owner.books.shares != max(title.shares)
    if is_small and (has_none or outlook.is_short_of_cash):
        yield f"converting to {max(title.shares)} shares"
