"""The first part of a turn: the home token, and then track, a pass and a token in any order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from hexgrid.placed import Place
from hexgrid.tracing.network import network
from titles.model.position import EarlierLay
from titles.play.core import tokens
from titles.play.core.actions import Action, LayTile, LegalAction, OpenPass, PlaceToken
from titles.play.core.holders import Player
from titles.play.core.running import bare_position
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, first_objection
from titles.play.core.track import lay_tile
from titles.play.espana import companies
from titles.play.espana.privates import MINE_LAY, PASS_OPENING
from titles.play.espana.track import PrivateLay, SpanishTrack, lays_per_turn


@dataclass
class PlacingHome(CompanyStep):
    """Places `owner`'s home token. Of two cities on a tile with track, the operating company picks."""

    owner: str

    doing = "place a home token"
    may_pass = False

    def cities(self, state: State) -> list[Place]:
        cities = companies.home_cities(state.board, state.title.companies[self.owner])
        return [city for city in cities if state.board.has_room(city)] or cities

    def waits(self, state: State) -> bool:
        charter = state.title.companies[self.owner]
        asked = companies.reserves_hex(state.board, charter) and bool(
            state.board.tiles[charter.home or ""].paths
        )
        return asked and not state.tokens_of(self.owner)

    def formality(self, state: State) -> Action | None:
        choice = companies.home_cities(state.board, state.title.companies[self.owner])
        return tokens.placings(choice)[0] if len(choice) == 1 else None

    def finish(self, state: State) -> None:
        if not state.tokens_of(self.owner):
            companies.place_home(state, self.owner, self.cities(state)[0])

    def candidates(self, state: State) -> list[LegalAction]:
        return [*tokens.placings(self.cities(state))]

    def check_place_token(self, state: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(state.board, self.owner, action, self.cities(state))

    def do_place_token(self, state: State, action: PlaceToken) -> None:
        companies.place_home(state, self.owner, state.board.city(action.hex, action.city))


@dataclass
class Resumable(CompanyStep):
    """A turn that remembers how far its building had come."""

    building: tuple[tuple[EarlierLay, ...], bool, bool] | None = None

    def resume_building(self, state: State) -> None:
        if self.building:
            state.schedule(Building(self.company, *self.building))
            self.building = None


@dataclass
class Building(CompanyStep):
    earlier: tuple[EarlierLay, ...] = ()
    opened: bool = False
    tokened: bool = False

    doing = "lay track, open a pass or place a token"

    def rules(self, state: State, private: str | None = None) -> SpanishTrack:
        position = bare_position(state, self.acting(state))
        return PrivateLay(position) if private else SpanishTrack(position, self.earlier)

    def own(self, state: State, private: str) -> list[str | None]:
        return [None, private] if private in self.acting(state).privates else [None]

    def waits(self, state: State) -> bool:
        if self.may_lay(state):
            return True
        passes = (OpenPass(hex) for hex in self.passes_reached(state))
        return not self.tokened and (
            bool(self.cities(state)) or any(not self.cannot_open(state, opening) for opening in passes)
        )

    def finish(self, state: State) -> None:
        """If it has only run out of things to do, a destination may yet give it more."""
        turn = next(step for step in reversed(state.steps) if isinstance(step, Resumable))
        turn.building = None if self.done else (self.earlier, self.opened, self.tokened)

    def may_lay(self, state: State) -> bool:
        """As on the site, it is enough that a lay is left, or that P1 could give one, hex or no hex."""
        cash, owner = self.acting(state).cash, state.owner_of(MINE_LAY)
        if owner is self.acting(state) or (isinstance(owner, Player) and cash > 0):
            return True
        ordinary = [laid for laid in self.earlier if not laid.extra]
        if len(ordinary) < lays_per_turn(state.title, self.company, state.phase):
            return cash >= (state.facts.second_lay_cost if ordinary else 0)
        return len(ordinary) == len(self.earlier)

    def choices(self, state: State) -> Iterator[LegalAction]:
        found: list[LegalAction] = []
        for private in self.own(state, MINE_LAY) if self.may_lay(state) else ():
            found += self.rules(state, private).actions(self.acting(state).cash, private)
        passes = (
            OpenPass(hex, private)
            for hex in self.passes_reached(state)
            for private in self.own(state, PASS_OPENING)
        )
        found += [action for action in passes if not self.check_open_pass(state, action)]
        return chain(found, tokens.placings(self.cities(state)))

    def check_lay_tile(self, state: State, action: LayTile) -> str | None:
        if action.private not in self.own(state, MINE_LAY):
            return f"{self.company} has no private {action.private} that lays tiles"
        rules = self.rules(state, action.private)
        return rules.cannot_take(action, self.acting(state).cash, state.replaying) or self.lacks_fee(state)

    def lacks_fee(self, state: State) -> str | None:
        if self.may_lay(state):
            return None
        return f"laying again takes {state.facts.second_lay_cost} in cash, even where the lay is free"

    def do_lay_tile(self, state: State, action: LayTile) -> None:
        rules, tile = self.rules(state, action.private), state.title.tile(action.tile)
        self.acting(state).pay(state.bank, rules.cost(action.hex))
        if action.private:
            state.close_private(action.private)
        else:
            self.earlier += (rules.laid(action.hex),)
            state.progress = state.progress._replace(laid=self.earlier)
        # Homes on a hex with no track have yet to choose between its cities.
        undecided = not state.board.tiles[action.hex].paths and len(tile.cities) > 1
        lifted = [token for token in state.board.tokens if token.hex == action.hex and undecided]
        state.board = state.board.without_tokens(lifted)
        lay_tile(state, action)
        state.schedule(*(PlacingHome(self.company, token.company) for token in lifted if token.company))

    def passes_reached(self, state: State) -> list[str]:
        """Of those that are closed, once they can be opened."""
        if not state.board.closed or not state.has_reached(companies.SOUTH_OPENS):
            return []
        stops = network(state.board, self.company).stops
        return sorted([hex for hex in state.board.closed if state.board.tiles[hex].cities[0] in stops])

    def pass_cost(self, state: State, action: OpenPass) -> int:
        cost = state.facts.pass_costs[action.hex]
        if not action.private:
            return cost
        return 0 if action.hex == state.facts.free_pass else cost - state.facts.pass_discount

    def check_open_pass(self, state: State, action: OpenPass) -> str | None:
        if objection := self.cannot_open(state, action):
            return objection
        if self.acting(state).cash < self.pass_cost(state, action):
            return f"opening it costs {self.pass_cost(state, action)}"
        return None

    def cannot_open(self, state: State, action: OpenPass) -> str | None:
        if action.hex not in state.board.closed:
            return f"{action.hex} is not a closed pass"
        return first_objection(
            action.private not in self.own(state, PASS_OPENING)
            and f"{self.company} has no private that opens a pass",
            not state.has_reached(companies.SOUTH_OPENS)
            and f"passes open from phase {companies.SOUTH_OPENS}",
            not action.private
            and companies.is_minor(state, self.acting(state))
            and "a minor may not open a pass",
            not action.private and self.opened and "only one pass may be opened in a turn",
        ) or first_objection(
            action.hex not in self.passes_reached(state) and f"{self.company} has no track to it"
        )

    def do_open_pass(self, state: State, action: OpenPass) -> None:
        self.acting(state).pay(state.bank, self.pass_cost(state, action))
        state.board = state.board.with_pieces(closed=state.board.closed - {action.hex})
        if action.private:
            state.close_private(action.private)
        else:
            self.opened = True

    def cities(self, state: State) -> list[Place]:
        company = self.acting(state)
        able = company.spare_tokens and company.cash >= state.facts.token_cost and not self.tokened
        return companies.open_cities(state, company) if able else []

    def check_place_token(self, state: State, action: PlaceToken) -> str | None:
        return first_objection(
            self.tokened and "only one token may be placed in a turn",
            not self.acting(state).spare_tokens and f"{self.company} has no token to place",
            self.acting(state).cash < state.facts.token_cost and f"a token costs {state.facts.token_cost}",
        ) or tokens.cannot_place(state.board, self.company, action, self.cities(state))

    def do_place_token(self, state: State, action: PlaceToken) -> None:
        """The second token on a pass is paid for to the company already there."""
        state.progress = state.progress._replace(token_placed=True)
        city = state.board.city(action.hex, action.city)
        hosts = [state.companies[name] for name in state.board.holders(city) if name and city.kind == "pass"]
        self.acting(state).pay(hosts[0] if hosts else state.bank, state.facts.token_cost)
        state.board = state.board.place_token(action.hex, self.company, action.city)
        self.acting(state).spare_tokens -= 1
        self.tokened = True
