"""The first part of a turn: the home token, and then track, a pass and a token in any order."""

from collections.abc import Iterator
from itertools import chain

from hexgrid.placed import Place
from titles.play.core import tokens, track
from titles.play.core.actions import Action, LayTile, LegalAction, OpenPass, PlaceToken
from titles.play.core.holders import Player
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, first_objection
from titles.play.espana.privates import MINE_LAY
from titles.rules import passes
from titles.rules.companies import place_home
from titles.rules.tokens import home_cities, token_cost, token_rules


class PlacingHome(CompanyStep):
    """This places `owner`'s home token. Of two cities on a tile with track, the operating company picks."""

    owner: str

    doing = "place a home token"
    may_pass = False

    def cities(self, state: State) -> list[Place]:
        cities = home_cities(state.title, state.board, self.owner)
        return [city for city in cities if state.board.has_room(city)] or cities

    def waits(self, state: State) -> bool:
        charter = state.title.companies[self.owner]
        home = charter.home or ""
        has_choice = charter.city is None and len(state.board.map.printed[home].cities) > 1
        is_asked = has_choice or self.owner in token_rules(state.title).guests
        return is_asked and bool(state.board.tiles[home].paths) and not state.tokens_of(self.owner)

    def formality(self, state: State) -> Action | None:
        choice = home_cities(state.title, state.board, self.owner)
        if len(choice) > 1:
            return None
        return tokens.placings(choice)[0]

    def finish(self, state: State) -> None:
        if not state.tokens_of(self.owner):
            place_home(state, self.owner, self.cities(state)[0])

    def candidates(self, state: State) -> list[LegalAction]:
        return [*tokens.placings(self.cities(state))]

    def check_place_token(self, state: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(state.board, self.owner, action, self.cities(state))

    def do_place_token(self, state: State, action: PlaceToken) -> None:
        place_home(state, self.owner, state.board.city(action.hex, action.city))


class Resumable(CompanyStep):
    """This is a turn that remembers how far its building had come."""

    may_build_on: bool = False

    def resume_building(self, state: State) -> None:
        if self.may_build_on:
            state.schedule(Building(self.company))
            self.may_build_on = False


class Building(track.LayingTrack):
    doing = "lay track, open a pass or place a token"

    def waits(self, state: State) -> bool:
        if self.may_lay(state):
            return True
        reached = map(OpenPass, passes.in_reach(state, self.company))
        openings = (opening for opening in reached if not self.cannot_open(state, opening))
        return not state.turn.token_placed and bool(self.cities(state) or any(openings))

    def finish(self, state: State) -> None:
        """Remember how far it came, unless it passed, since a destination may yet give it more to do."""
        turn = state.enclosing(Resumable)
        turn.may_build_on = not self.done

    def may_lay(self, state: State) -> bool:
        """Say whether a lay is left or P1 could give one, hex or no hex, which is all that the site asks."""
        company = self.acting(state)
        owner = state.owner_of(MINE_LAY)
        if not state.turn.laid or owner is company or (isinstance(owner, Player) and company.cash > 0):
            return True
        rules = self.rules(state)
        if rules.has_ordinary_lay():
            return company.cash >= rules.fee()
        return rules.has_extra_lay()

    def choices(self, state: State) -> Iterator[LegalAction]:
        found: list[LegalAction] = []
        if self.may_lay(state):
            found = self.lays(state, self.acting(state).cash)
        for hex in passes.in_reach(state, self.company):
            openings = [OpenPass(hex), OpenPass(hex, state.facts.pass_private)]
            found += [action for action in openings if not self.check_open_pass(state, action)]
        return chain(found, tokens.placings(self.cities(state)))

    def check_lay_tile(self, state: State, action: LayTile) -> str | None:
        return self.cannot_lay(state, action, self.acting(state).cash) or self.lacks_fee(state)

    def lacks_fee(self, state: State) -> str | None:
        if self.may_lay(state):
            return None
        return f"laying again takes {self.rules(state).fee()} in cash, even where the lay is free"

    def do_lay_tile(self, state: State, action: LayTile) -> None:
        lifted = self.lay(state, action)
        state.board = state.board.without_tokens(lifted)
        owners = [token.company for token in lifted if token.company]
        for owner in owners:
            state.companies[owner].has_home = False
        state.schedule(*(PlacingHome(self.company, owner) for owner in owners))

    def check_open_pass(self, state: State, action: OpenPass) -> str | None:
        if objection := self.cannot_open(state, action):
            return objection
        cost = passes.cost(state.facts, action.hex, action.private)
        return first_objection(self.acting(state).cash < cost and f"opening it costs {cost}")

    def cannot_open(self, state: State, action: OpenPass) -> str | None:
        if action.hex not in state.board.closed:
            return f"{action.hex} is not a closed pass"
        return passes.objection(state, self.company, action.private) or first_objection(
            action.hex not in passes.in_reach(state, self.company) and f"{self.company} has no track to it"
        )

    def do_open_pass(self, state: State, action: OpenPass) -> None:
        self.acting(state).pay(state.bank, passes.cost(state.facts, action.hex, action.private))
        passes.open_pass(state, action.hex, action.private)

    def cities(self, state: State) -> list[Place]:
        if state.turn.token_placed:
            return []
        return tokens.cities_for(state, self.acting(state))

    def check_place_token(self, state: State, action: PlaceToken) -> str | None:
        cost = token_cost(state.title, state.board, self.company)
        return first_objection(
            state.turn.token_placed and "only one token may be placed in a turn",
            not self.acting(state).spare_tokens and f"{self.company} has no token to place",
            self.acting(state).cash < cost and f"a token costs {cost}",
        ) or tokens.cannot_place(state.board, self.company, action, self.cities(state))

    def do_place_token(self, state: State, action: PlaceToken) -> None:
        """Place the token. The second on a pass is paid for to the company already there."""
        city = state.board.city(action.hex, action.city)
        hosts = [state.companies[name] for name in state.board.holders(city) if name and city.kind == "pass"]
        tokens.place_token(state, self.acting(state), action, next(iter(hosts), state.bank))
