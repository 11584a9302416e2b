"""These rules say where a company may place a token and what it costs, by the title's `tokens` section."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hexgrid.board import Board, Slots
from hexgrid.placed import Place
from hexgrid.tracing.distances import hexes_to_stops
from hexgrid.tracing.network import network, networks_of_each_gauge
from titles.formats.title_rules import FreeEdgeRule
from titles.formats.track_rules import TokenSection
from titles.model.board_facts import home_city
from titles.model.position import Position
from titles.model.state import CompanyState, GameState
from titles.model.title import Title
from titles.rules import private_railways
from titles.rules.provinces import borders_between
from titles.rules.rights import board_for
from titles.rules.succession import has_begun, holds_hexes

USUAL_TOKENS = TokenSection()


class KeptSlot(NamedTuple):
    """A slot is kept for a company in one city or, if `city` is None, anywhere on the hex."""

    company: str
    hex: str
    city: Place | None


def token_rules(title: Title) -> TokenSection:
    return title.tokens or USUAL_TOKENS


def has_token(position: Position) -> bool:
    """Say whether the company has a token to place in this turn. If that is not known, it has."""
    facts = position.company_facts
    turn = position.turn
    if (
        turn.token_placed
        or turn.has_run
        or "token" in turn.over
        or facts.neutral_tokens
        or not facts.places_tokens
        or position.is_barred_from("token")
    ):
        return False
    spare = spare_tokens(position.title, position.board, position.owner)
    if spare and position.owner.spare_tokens is None:
        on_towns = (token_rules(position.title).on_towns, position.company)
        return spare > sum(marker[1:] == on_towns for marker in position.markers)
    return spare != 0


def spare_tokens(title: Title, board: Board, company: CompanyState) -> int | None:
    """Return how many tokens the company has yet to place, by its books or else by its title."""
    if company.spare_tokens is not None:
        return company.spare_tokens
    facts = title.company_facts(company.id)
    count = facts.tokens or len(facts.token_costs) or token_rules(title).most
    if company.books.shares == max(title.shares):
        count += facts.conversion_tokens
    return max(count - len(board.homes(company.id)), 0) if count else None


def token_cost(title: Title, board: Board, company: str) -> int:
    """Return the cost of placing the company's next token."""
    costs = title.company_facts(company).token_costs
    return next(iter(costs[len(board.homes(company)) :]), token_rules(title).cost)


def reserved_cost(title: Title, board: Board, company: str, hex: str) -> int | None:
    """Return the cost of the company's token on the hex, if it has a price of its own there."""
    facts = title.company_facts(company)
    if company in token_rules(title).free.get(hex, ()):
        return 0
    if hex != facts.reserves:
        return None
    if facts.distant_cost is None or any(stop.hex == hex for stop in network(board, company).stops):
        return facts.reserved_cost
    return facts.distant_cost


def token_price(state: GameState, id: str, usual: int, hex: str, private: str | None = None) -> int:
    """Return what a token on that hex costs a company whose next token has that usual price."""
    title = state.title
    if private:
        power = title.privates[private]
        distant = power.places.distant_price if power.places else None
        if distant is not None and all(stop.hex != hex for stop in network(state.board, id).stops):
            return distant
        return usual * power.token_percent // 100 if power.token_price is None else power.token_price
    if (own := reserved_cost(title, state.board, id, hex)) is not None:
        return own
    if token_rules(title).along_track and (distance := _distance_by_track(state, id, hex)):
        return usual * distance + token_rules(title).fees.get(hex, 0)
    if token_rules(title).by_distance:
        distance = min([title.map.distance(hex, token.hex) for token in state.tokens_of(id)], default=1)
        return usual * distance + token_rules(title).fees.get(hex, 0)
    if provinces := token_rules(title).provinces:
        borders = borders_between(provinces, hex, [token.hex for token in state.tokens_of(id)])
        return max(usual, token_rules(title).per_border * borders)
    if (phase := token_rules(title).doubled_from) and has_begun(title, phase, state.phase):
        return 2 * usual
    return usual


def _distance_by_track(state: GameState, id: str, hex: str) -> int | None:
    """Count the hexes from the company's nearest token as a hex train does, less its free edges."""
    free = [each for rule in state.title.stated(FreeEdgeRule) for each in rule.hexes]
    return hexes_to_stops(state.board, id, free).get(hex)


def free_cities(board: Board, company: str) -> list[Place]:
    """Return the cities with a free slot, in hexes where the company has no token."""
    ours = {home.hex for home in board.homes(company)}
    cities = (city for hex, tile in board.tiles.items() if hex not in ours for city in tile.cities)
    return [city for city in cities if board.has_room(city)]


def reachable_cities(board: Board, company: str, several_in_hex: bool = False) -> list[Place]:
    """Return the cities in the company's reach that have a free slot, and where it may add a token."""
    homes = board.homes(company)
    ours = set() if several_in_hex else {home.hex for home in homes}
    stops = network(board, company).stops
    cities = [stop for stop in stops if stop.city is not None and stop.hex not in ours and stop not in homes]
    return sorted(filter(board.has_room, cities), key=lambda city: city.code)


def open_cities(
    title: Title,
    board: Board,
    phase: str,
    company: str,
    removed: Collection[str],
    left_out: Collection[str] = (),
) -> list[Place]:
    """Return the cities where the company may place a token: those in reach with a slot that is not kept."""
    rules = token_rules(title)
    in_reach = reachable_cities(board, company, rules.several_in_hex)
    cities = [city for city in in_reach if city.hex not in rules.barred]
    if cities and title.track and title.track.gauges == "each":
        reaches = networks_of_each_gauge(board, list(board.homes(company)), company).values()
        cities = [city for city in cities if any(city in reach.stops for reach in reaches)]
    return not_kept(title, board, phase, cities, removed, (company, *left_out))


def not_kept(
    title: Title,
    board: Board,
    phase: str,
    cities: list[Place],
    removed: Collection[str],
    ignored: Collection[str],
) -> list[Place]:
    """Return those of these cities whose free slots are not all kept, except for the `ignored` companies."""
    if not cities or not keeps_slots(title):
        return cities
    kept = [slot for slot in kept_slots(title, board, phase, removed) if slot.company not in ignored]
    kept_cities = [slot.city for slot in kept]
    kept_hexes = [slot.hex for slot in kept if slot.city is None]

    def room(city: Place) -> int:
        return max(board.slots_of(city) - len(board.holders(city)) - kept_cities.count(city), 0)

    def is_kept_whole(hex: str) -> bool:
        tile = board.tiles[hex]
        if hex not in kept_hexes:
            return False
        is_blocked = token_rules(title).homes_block_hex and tile is not board.map.printed[hex]
        if is_blocked and any(city.stop.slots == 1 for city in tile.cities):
            return True
        return kept_hexes.count(hex) >= sum(map(room, tile.cities))

    return [city for city in cities if room(city) and not is_kept_whole(city.hex)]


def open_links(title: Title, board: Board, company: str) -> list[Place]:
    """Return the trackless cities in which the company could place a token for the area that they lie in."""
    if any(home.hex in token_rules(title).links for home in board.homes(company)):
        return []
    return [city for city in reached_links(title, board, company) if board.has_room(city)]


def reached_links(title: Title, board: Board, company: str) -> list[Place]:
    """Return the cities of the title's `links` in whose group of off-boards the company reaches one."""
    tiles = [board.tiles[hex] for hex in token_rules(title).links]
    if not tiles:
        return []
    reached = {group for place in network(board, company).stops for group in place.stop.groups}
    near = [tile for tile in tiles if any(reached.intersection(place.stop.groups) for place in tile.places)]
    return [city for tile in near for city in tile.cities]


def cities_for(state: GameState, company: str, private: str | None = None) -> list[Place]:
    """Return the cities where the company may place a token, by itself or with that private."""
    title = state.title
    board = state.board
    power = title.privates[private].places if private else None
    if not power or not power.hexes:
        cities = open_cities(
            title, board_for(state, company), state.phase, company, state.removed, state.left_out
        )
        if not (state.turn.laid and state.to_move == company):
            cities += open_links(title, board, company)
        kept = _reserved_by_privates(state)
        if slots := list(private_railways.kept_cities(state, company)):
            cities = [
                city for city in cities if board.slots_of(city) - len(board.holders(city)) > slots.count(city)
            ]
        return [
            city
            for city in (*cities, *_distant_city(state, company, cities))
            if (city.hex, city.city) not in kept
        ]
    ours = {home.hex for home in board.homes(company)}
    if title.privates[private or ""].token or power.outside:
        ours = set()
    hexes = [hex for hex in power.hexes if hex in board.tiles and hex not in ours]
    cities = [city for hex in hexes for city in board.tiles[hex].cities]
    if power.city is not None:
        cities = [city for city in cities if city.city == power.city or len(cities) <= power.city]
    if power.needs_reach:
        cities = [city for city in cities if city in network(board, company).stops]
    if power.outside:
        return [city for city in cities if board.tiles[city.hex].paths]
    if title.privates[private or ""].adds_slot:
        return [city for city in cities if not board.has_room(city)]
    return [city for city in cities if board.has_room(city)]


def _reserved_by_privates(state: GameState) -> list[tuple[str, int]]:
    return [
        (private.reserves, private.city)
        for name, private in state.title.privates.items()
        if private.reserves
        and (private.serves_closed or name in (state.unbought or ()))
        and holds_hexes(state.title, name, state.phase)
    ]


def open_towns(state: GameState, company: str, name: str) -> list[str]:
    """Return the hexes in reach with a town that could take the company's token, as that marker."""
    towns = {stop.hex for stop in network(state.board, company).stops if stop.kind == "town"}
    return sorted(towns - {each.hex for each in state.markers if each.marker == name})


def _distant_city(state: GameState, company: str, in_reach: list[Place]) -> list[Place]:
    """Return the company's reserved city, if it may place a token there with no track to it."""
    facts = state.title.company_facts(company)
    if facts.distant_cost is None or not facts.reserves or state.has_token_on(company, facts.reserves):
        return []
    cities = state.board.tiles[facts.reserves].cities[:1]
    return [city for city in cities if city not in in_reach and state.board.has_room(city)]


def keeps_slots(title: Title) -> bool:
    """Say whether slots are kept at all, which is not assumed of a title with neither section."""
    return bool(title.track or title.tokens)


def kept_slots(title: Title, board: Board, phase: str, removed: Collection[str]) -> Iterator[KeptSlot]:
    """Yield the slots that wait for a company's token. None waits for the home of one that is `removed`."""
    rules = token_rules(title)
    placed = {token.company or board.map.neutral for token in board.tokens}
    taken_by_guests = [host for guest, host in rules.guests.items() if guest in placed]
    lapsed = [kind for kind, until in rules.kept_until.items() if has_begun(title, until, phase)]
    is_last_phase = title.phase_numbers[phase] == len(title.phases) - 1
    for company, facts in title.companies.items():
        if company not in placed:
            if company in removed or facts.kind in lapsed:
                continue
            colors = rules.kept_on.get(facts.kind)
            if facts.home and colors and board.tiles[facts.home].tile.color not in colors:
                continue
            if facts.home and company in rules.guests:
                yield KeptSlot(company, facts.home, None)
            elif facts.home and company not in taken_by_guests:
                yield KeptSlot(company, facts.home, home_city(board, facts))
        hex = facts.reserves
        if hex and not is_last_phase and all(home.hex != hex for home in board.homes(company)):
            yield from [KeptSlot(company, hex, city) for city in board.tiles[hex].cities[:1]]


def home_cities(title: Title, board: Board, company: str) -> list[Place]:
    """Return where a home token may go: its own city, wherever upgrades took it, or any on the hex."""
    facts = title.companies[company]
    if city := home_city(board, facts):
        return [city]
    return list(board.tiles[facts.home or ""].cities)


def overfull_home(title: Title, board: Board, company: str) -> Place | None:
    """Return the company's home city, if its token is there among more than the tile has slots for."""
    city = home_city(board, title.company_facts(company))
    is_overfull = city and company in board.holders(city) and len(board.holders(city)) > city.stop.slots
    return city if is_overfull else None


def with_token(board: Board, company: str | None, city: Place, kept: int = 0) -> Board:
    """Return the board with the company's token in the city, and a slot more if only `kept` ones are free."""
    if board.slots_of(city) - len(board.holders(city)) <= kept:
        board = with_slots(board, city, board.slots_of(city) + 1, board.beside(city))
    return board.place_token(city.hex, company, city.city)


def ready_for_tile(title: Title, board: Board, layer: str | None, hex: str) -> Board:
    """Return the board with the hex's tokens where they go if that company lays a tile there."""
    old = board.tiles[hex]
    if not token_rules(title).layer_takes_track or old.paths or len(old.cities) < 2:
        return board
    there = [token for token in board.tokens if token.hex == hex]
    board = board.without_tokens(there)
    for _, _, owner in there:
        board = with_token(board, owner, old.cities[owner != layer])
    return board


def with_room_beside(board: Board, city: Place) -> Board:
    """Return the board with room for one more token beside the city's slots."""
    return with_slots(board, city, board.slots_of(city) + 1, board.beside(city) + 1)


def with_slots(board: Board, city: Place, count: int, beside: int = 0) -> Board:
    """Return the board with that many slots in the city, or those that its tile shows if they are more."""
    slots = [each for each in board.slots if each[:2] != (city.hex, city.city)]
    if count > city.stop.slots:
        slots.append(Slots(city.hex, city.city or 0, count, beside))
    return board.with_pieces(slots=slots)
