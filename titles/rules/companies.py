"""How a company starts, gets its home, passes what it has to another, and closes."""

from collections.abc import Iterable

from hexgrid.board import Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.formats.title_file import Company
from titles.model.state import CompanyState, GameState, Moment
from titles.rules.tokens import home_cities, kept_slots, token_rules, with_token


def paid_out(definition: Company, revenue: int) -> int:
    """Return how much of the revenue a full dividend pays out."""
    return revenue * definition.payout // 100


def start(state: GameState, id: str) -> CompanyState:
    """Return the company, which comes into play if it is not yet."""
    if id not in state.companies:
        if state.title.company(id) != id or id in state.left_out:
            raise BadInput(f"{id} is not in this game, by its seed and options")
        state.companies[id] = CompanyState(id=id, has_home=False, operated=False)
        state.removed -= {id}
        state.notice(Moment("starting", id))
    return state.companies[id]


def home_of(state: GameState, id: str) -> Place | None:
    """Return the city for the company's home token, or None if it must choose one."""
    facts = state.title.company_facts(id)
    cities = home_cities(state.title, state.board, id) if facts.home else []
    if facts.chooses_city or (len(cities) > 1 and state.board.tiles[cities[0].hex].paths):
        return None
    return next(iter([*filter(state.board.has_room, cities), *cities]), None)


def place_home(state: GameState, id: str, city: Place | None = None) -> None:
    """Place the company's home token, in that city or else its own, unless it is down already."""
    if start(state, id).has_home or not (city := city or home_of(state, id)):
        return
    note_home(state, id)
    state.board = with_token(state.board, id, city)
    if second := state.title.company_facts(id).second_home:
        state.board = with_token(state.board, id, state.board.city(second, 0))


def note_home(state: GameState, id: str) -> None:
    """Record that the company has a home, so that no slot waits for it. A guest takes its host's for good."""
    start(state, id).has_home = True
    state.removed |= {id, token_rules(state.title).guests.get(id, id)}


def leave_out(state: GameState, id: str) -> None:
    """Take a company out of the game at set-up. Its home token stays on the map for good."""
    place_home(state, id)
    del state.companies[id]
    state.left_out |= {id}
    state.removed |= {id}


def close(state: GameState, id: str, *, discarding: bool = True) -> None:
    """Take the company, its tokens, privates and markers out of play. Its trains go too, or are discarded."""
    state.removed |= {id}
    if id in state.companies:
        state.notice(Moment("closing", id))
        trains = state.companies.pop(id).trains
        state.discards += trains if discarding else ()
    remove_tokens(state, state.tokens_of(id))
    state.markers = tuple(marker for marker in state.markers if marker.company != id)


def disown_markers(state: GameState, id: str) -> None:
    """Take from the company the markers that need a train. They stay on the map, with no owner."""
    lost = [
        each
        for each in state.markers
        if each.company == id and each.marker in state.title.markers_needing_train
    ]
    state.markers = tuple([each._replace(company=None) if each in lost else each for each in state.markers])


def add_token(state: GameState, owner: str | None, city: Place) -> None:
    """Place a token that is never refused. It adds a slot sooner than take one that is kept for another."""
    slots = kept_slots(state.title, state.board, state.phase, state.removed)
    kept = sum(slot.city is city and slot.company != owner for slot in slots)
    state.board = with_token(state.board, owner, city, kept)


def remove_tokens(state: GameState, tokens: Iterable[Token]) -> None:
    state.board = state.board.without_tokens(tokens)


def replace_token(state: GameState, token: Token, owner: str | None) -> None:
    """Put another's token in its slot. A company that is in the city already leaves the slot empty."""
    others = list(state.board.tokens)
    others.remove(token)
    new = token._replace(company=owner)
    state.board = state.board.with_pieces(others if owner and new in others else [*others, new])


def hand_over(state: GameState, id: str, heir: str, *, resting: bool = False) -> None:
    """Give the heir the company's trains, privates and markers."""
    giver = start(state, id)
    taker = start(state, heir)
    taker.trains += tuple(card._replace(resting=card.resting or resting) for card in giver.trains)
    taker.privates += giver.privates
    giver.trains = giver.privates = ()
    markers = [each._replace(company=heir) if each.company == id else each for each in state.markers]
    state.markers = tuple(markers)


def take_over(state: GameState, id: str, heir: str, *, resting: bool = False) -> None:
    """Give the heir all that the company has, its tokens too, and close it."""
    hand_over(state, id, heir, resting=resting)
    for token in state.tokens_of(id):
        replace_token(state, token, heir)
    note_home(state, heir)
    close(state, id)


def absorb(state: GameState, id: str, heir: str, *, replacing: bool) -> None:
    """Give the heir what a minor has, and close it. If `replacing`, the heir's token takes its city."""
    hand_over(state, id, heir)
    state.companies[heir].flags |= state.companies[id].flags
    tokens = state.tokens_of(id)
    vacate(state, id)
    close(state, id)
    if replacing:
        for hex, city, _ in tokens:
            state.board = with_token(state.board, heir, state.board.city(hex, city))


def vacate(state: GameState, id: str | None) -> None:
    """Take the company's tokens off the map, with any slot that was added in their cities."""
    tokens = state.tokens_of(id)
    slots = [each for each in state.board.slots if each[:2] not in [token[:2] for token in tokens]]
    state.board = state.board.without_tokens(tokens).with_pieces(slots=slots)
