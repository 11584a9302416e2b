"""A company's life: its start, capital, goals and home, and the end of the minors."""

from dataclasses import replace

from hexgrid.board import Board, Slots
from hexgrid.placed import Place
from hexgrid.tracing.network import network
from hexgrid.upgrade import follow_cities
from titles.formats import title_file
from titles.play.core import depot, market, shares
from titles.play.core.holders import TREASURY, Company
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep
from titles.rules.tokens import reachable_cities

SOUTH_OPENS = "3"  # from this phase: southern majors, passes, absorbing, and trade in trains
LATE_PHASE = "5"  # from this phase: no minors or privates, and majors float with all their capital
GOALS = ("destination", "offboard", "harbour")


def is_minor(state: State, company: Company) -> bool:
    return state.definition(company).kind == "minor"


def start(state: State, company: Company, player: str, par: int) -> None:
    company.par = par
    market.put(state, company, market.space_for(state.facts.market, par))
    shares.give(company, shares.PRESIDENTS, player)
    float_if_sold(state, company)


def float_if_sold(state: State, company: Company) -> None:
    """A minor floats at once, and a major at 40% sold or, late in the game, 60%."""
    late, sold = state.has_reached(LATE_PHASE), company.size - shares.held(company, TREASURY)
    if company.floated or not company.par or sold < min(company.size, 6 if late else 4):
        return
    company.floated = True
    state.bank.pay(company, company.par * min(company.size, 10 if late else 4))
    if not is_minor(state, company):
        company.goals_left = () if late else GOALS
        company.spare_tokens = (state.definition(company).tokens or 1) - 1 - len(company.goals_left)


def reach_goal(state: State, company: Company, goal: str) -> None:
    """The k-th goal pays k times par, and unlocks a token."""
    if goal in company.goals_left:
        company.goals_left = tuple(each for each in company.goals_left if each != goal)
        state.bank.pay(company, (len(GOALS) - len(company.goals_left)) * company.par)
        company.spare_tokens += 1


def reaches_destination(board: Board, company: str, destination: str | None) -> bool:
    if destination is None or not board.tiles[destination].paths:
        return False
    return network(board, company, blocking=False).has_track_on(destination)


def destination_is_due(state: State, company: Company) -> bool:
    return "destination" in company.goals_left and reaches_destination(
        state.board, company.id, state.definition(company).destination
    )


def home_cities(board: Board, charter: title_file.Company) -> list[Place]:
    """Where a home token may go: its printed city, wherever upgrades took it, or else any on the hex."""
    hex = charter.home or ""
    cities = board.tiles[hex].cities
    if charter.city is None:
        return list(cities)
    return [cities[(follow_cities(board.map.printed[hex], board.tiles[hex]) or [0])[charter.city]]]


def is_lodger(charter: title_file.Company) -> bool:
    """Whether it is the minor that starts in a major's home city."""
    return charter.kind == "minor" and charter.city is not None


def reserves_hex(board: Board, charter: title_file.Company) -> bool:
    """Whether its reservation is for the hex, and not for one city of it."""
    several = len(board.map.printed[charter.home or ""].cities) > 1
    return is_lodger(charter) or (several and charter.city is None)


def unreserved(board: Board, cities: list[Place], waiting: list[title_file.Company]) -> list[Place]:
    """The cities with room beyond what is kept for the homes of these companies."""
    in_question = {city.hex for city in cities}
    nearby = [charter for charter in waiting if charter.home in in_question]
    hexes = [charter.home for charter in nearby if reserves_hex(board, charter)]
    kept = [
        city for charter in nearby if not reserves_hex(board, charter) for city in home_cities(board, charter)
    ]

    def free_slots(city: Place) -> int:
        return max(board.slots_of(city) - len(board.holders(city)) - kept.count(city), 0)

    def is_kept_whole(hex: str) -> bool:
        tile = board.tiles[hex]
        is_laid = tile is not board.map.printed[hex]
        if hex in hexes and is_laid and any(city.stop.slots == 1 for city in tile.cities):
            return True
        return hexes.count(hex) >= sum(map(free_slots, tile.cities))

    return [city for city in cities if free_slots(city) and not is_kept_whole(city.hex)]


def open_cities(state: State, company: Company) -> list[Place]:
    placed = {token.company for token in state.board.tokens}
    waiting = [
        state.definition(other)
        for other in state.companies.values()
        if other.home_reserved and other.id not in placed
    ]
    return unreserved(state.board, reachable_cities(state.board, company.id), waiting)


def place_home(state: State, company: str, city: Place) -> None:
    """A home token that finds no room gets an extra slot."""
    if not state.board.has_room(city):
        extra = Slots(city.hex, city.city or 0, state.board.slots_of(city) + 1)
        state.board = replace(
            state.board, slots=(*(slots for slots in state.board.slots if slots[:2] != extra[:2]), extra)
        )
    state.board = state.board.place_token(city.hex, company, city.city)
    charter = state.title.companies[company]
    for host in hosts_of(state, charter):
        host.home_reserved = False


def hosts_of(state: State, charter: title_file.Company) -> list[Company]:
    """The major whose home a minor shares, if it is in the game."""
    if not is_lodger(charter):
        return []
    majors = (company for company in state.companies.values() if not is_minor(state, company))
    return [
        major
        for major in majors
        if (state.definition(major).home, state.definition(major).city) == (charter.home, charter.city)
    ]


def close(state: State, minor: Company, keep_slots: bool = False) -> None:
    """An extra slot in its city goes with its token, unless it is to be kept."""
    minor.pay(state.bank, minor.cash)
    held = state.tokens_of(minor.id)
    vacated = [] if keep_slots else [token[:2] for token in held]
    slots = tuple(extra for extra in state.board.slots if extra[:2] not in vacated)
    state.board = replace(state.board.without_tokens(held), slots=slots)
    state.steps = [
        step for step in state.steps if not (isinstance(step, CompanyStep) and step.company == minor.id)
    ]
    del state.companies[minor.id]


def close_minors(state: State) -> None:
    for minor in [company for company in state.companies.values() if is_minor(state, company)]:
        if minor.operated and minor.president:
            state.bank.pay(state.players[minor.president], market.price(state, minor))
        depot.lose_trains(state, minor)
        close(state, minor, keep_slots=is_lodger(state.definition(minor)))
