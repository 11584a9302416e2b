"""The tokens and trains that a company could add, and what has to be assumed to say so."""

from hexgrid.placed import Place
from titles.model.position import Position
from titles.play.core import tokens
from titles.play.espana import companies as espana


def track_notes(position: Position) -> list[str]:
    title = position.title
    if not title.game:
        name = title.name or "this board"
        return [f"Tile advice is missing: {name} has no rules layer to say which lays are legal."]
    notes = ["A tile is costed as the turn's first lay. Lays by a private's power are left out."]
    if title.game.mine_cities and not position.mines and "no_mines" not in position.options:
        notes.append("The position does not give `mines`, so no empty city is taken to have one.")
    return notes


def cash_note(position: Position) -> str:
    if position.cash is None:
        return "The position does not give `cash`, so every move is taken to be affordable."
    return (
        f"{position.company} has {position.title.money(position.cash)}; moves that cost more are listed too."
    )


def token_places(position: Position, notes: list[str]) -> list[tuple[Place, int]]:
    """Each city that could take a token, with its cost."""
    title, charter = position.title, position.charter
    placed = len(position.board.homes(position.company))
    most = charter.tokens or len(charter.token_costs) or (title.game.most_tokens if title.game else 0)
    if position.spare_tokens == 0 or (position.spare_tokens is None and 0 < most <= placed):
        notes.append(f"{position.company} has no token left to place.")
        return []
    if position.spare_tokens is None:
        notes.append("The position does not give `spare_tokens`, so one is assumed.")
    cities = tokens.reachable_cities(position.board, position.company)
    if title.game:
        prepaid = title.game.family == "1817"  # there, tokens are bought with the company
        return [
            (city, 0 if prepaid else title.game.token_cost) for city in _unreserved(position, cities, notes)
        ]
    notes.append(
        "Reserved slots are taken to be free, and a token's cost is the charter's, or 0 if it has none."
    )
    cost = next(iter(charter.token_costs[placed:]), 0)
    return [(city, cost) for city in cities]


def _unreserved(position: Position, cities: list[Place], notes: list[str]) -> list[Place]:
    phases = list(position.title.phases)
    late = espana.LATE_PHASE in phases[: phases.index(position.phase) + 1]
    homes = [
        charter
        for name, charter in position.title.companies.items()
        if charter.home and name not in position.removed and not position.board.homes(name)
        if not (late and charter.kind == "minor")
    ]
    if homes:
        notes.append(
            "A slot is kept for the home of each company that has no token and is not under `removed`."
        )
    return espana.unreserved(position.board, cities, homes)


def trains_on_sale(position: Position, notes: list[str]) -> list[tuple[str, int]]:
    """Each train that the bank would sell the company, with its price."""
    title, charter = position.title, position.charter
    priced = [
        owned for owned in position.train_names if owned not in title.trains or title.trains[owned].price
    ]
    limit = title.phases[position.phase].train_limit_for(charter.kind)
    if limit is not None and len(priced) >= limit:
        notes.append(f"{position.company} is at its limit of {limit} trains, so none is advised.")
        return []
    names = position.on_sale or _likely_on_sale(position)
    if names and not position.on_sale:
        notes.append(
            "The position does not give `on_sale`, so this phase's trains and the next type are assumed."
        )
    if names:
        notes.append(
            "A train's gain is for today's phase and trains: a new phase, and rusting, are not counted."
        )
    broad_only = charter.kind == "minor"
    kinds = ((name, title.trains[name]) for name in names)
    return [(name, kind.price or 0) for name, kind in kinds if not (broad_only and kind.gauge == "narrow")]


def _likely_on_sale(position: Position) -> list[str]:
    trains, phases = position.title.trains, position.title.phases
    reached = list(phases)[: list(phases).index(position.phase) + 1]
    in_order = [
        name for name, kind in trains.items() if kind.price and not (kind.version_of or kind.available_on)
    ]
    newest = max((in_order.index(on) for phase in reached if (on := phases[phase].on) in in_order), default=0)
    types = {
        *in_order[newest : newest + 2],
        *(name for name, kind in trains.items() if kind.available_on in reached),
    }
    return [name for name, kind in trains.items() if (kind.version_of or name) in types]
