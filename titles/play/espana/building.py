"""The first part of a turn: the home token, and then track, a pass and a token in any order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hexgrid.network import reach
from hexgrid.placed import Place
from titles.play import tokens
from titles.play.actions import LayTile, OpenPass, Option, PlaceToken
from titles.play.espana import companies
from titles.play.espana.privates import MINE_LAY, PASS_OPENING
from titles.play.espana.track import PrivateLay, SpanishTrack
from titles.play.running import position_of
from titles.play.state import Player, State
from titles.play.steps import CompanyStep, first
from titles.play.track import Laid, lay_tile


@dataclass
class Homing(CompanyStep):
    """Places `owner`'s home token. Of two cities on a tile with track, the operating company picks."""

    owner: str

    doing = "place a home token"
    may_pass = False

    def cities(self, s: State) -> list[Place]:
        charter = s.title.companies[self.owner]
        cities = companies.home_cities(s.board, charter.home or "", charter.city)
        return [city for city in cities if s.board.has_room(city)] or cities

    def waits(self, s: State) -> bool:
        tile = s.board.tiles[self.cities(s)[0].hex]
        undecided = s.title.companies[self.owner].city is None and len(tile.cities) > 1 and bool(tile.paths)
        return undecided and not s.tokens_of(self.owner)

    def finish(self, s: State) -> None:
        if not s.tokens_of(self.owner):
            companies.place_home(s, self.owner, self.cities(s)[0])

    def candidates(self, s: State) -> list[Option]:
        return [*tokens.placings(self.cities(s))]

    def check_place_token(self, s: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(s.board, self.owner, action, self.cities(s))

    def do_place_token(self, s: State, action: PlaceToken) -> None:
        companies.place_home(s, self.owner, s.board.city(action.hex, action.city))


@dataclass
class Building(CompanyStep):
    earlier: tuple[Laid, ...] = ()
    opened: bool = False
    tokened: bool = False

    doing = "lay track, open a pass or place a token"

    def rules(self, s: State, private: str | None = None) -> SpanishTrack:
        position = position_of(s, self.it(s))
        return PrivateLay(position) if private else SpanishTrack(position, self.earlier)

    def own(self, s: State, private: str) -> list[str | None]:
        return [None, private] if private in self.it(s).privates else [None]

    def waits(self, s: State) -> bool:
        """A destination just reached keeps the step open, since its money and token are usable at once."""
        if self.may_lay(s) or companies.destination_is_due(s, self.it(s)):
            return True
        passes = (OpenPass(hex) for hex in s.board.closed)
        return not self.tokened and (
            bool(self.cities(s)) or any(not self.cannot_open(s, it) for it in passes)
        )

    def may_lay(self, s: State) -> bool:
        """As on the site, it is enough that a lay is left, or that P1 could give one, hex or no hex."""
        rules, cash, owner = self.rules(s), self.it(s).cash, s.owner_of(MINE_LAY)
        if owner is self.it(s) or (isinstance(owner, Player) and cash > 0):
            return True
        if len(rules.ordinary_lays) < rules.lays_per_turn:
            return cash >= (s.facts.second_lay_cost if rules.ordinary_lays else 0)
        return len(rules.ordinary_lays) == len(self.earlier)

    def choices(self, s: State) -> Iterator[Option]:
        for private in self.own(s, MINE_LAY):
            lays = self.rules(s, private).lays()
            yield from (LayTile(*lay[:3], private) for lay in lays if lay.cost <= self.it(s).cash)
        passes = (
            OpenPass(hex, private) for hex in sorted(s.board.closed) for private in self.own(s, PASS_OPENING)
        )
        yield from (action for action in passes if not self.check_open_pass(s, action))
        yield from tokens.placings(self.cities(s))

    def check_lay_tile(self, s: State, action: LayTile) -> str | None:
        if action.private not in self.own(s, MINE_LAY):
            return f"{self.company} has no private {action.private} that lays tiles"
        return self.rules(s, action.private).cannot_take(action, self.it(s).cash, s.replaying)

    def do_lay_tile(self, s: State, action: LayTile) -> None:
        rules, tile = self.rules(s, action.private), s.title.tile(action.tile)
        self.it(s).pay(s.bank, rules.cost(action.hex, tile))
        if action.private:
            s.close_private(action.private)
        else:
            self.earlier += (rules.laid(action.hex),)
        # Homes on a hex with no track have yet to choose between its cities.
        undecided = not s.board.tiles[action.hex].paths and len(tile.cities) > 1
        lifted = [token for token in s.board.tokens if token.hex == action.hex and undecided]
        s.board = s.board.without_tokens(lifted)
        lay_tile(s, action)
        s.schedule(*(Homing(self.company, token.company) for token in lifted if token.company))

    def pass_cost(self, s: State, action: OpenPass) -> int:
        cost = s.facts.pass_costs[action.hex]
        if not action.private:
            return cost
        return 0 if action.hex == s.facts.free_pass else cost - s.facts.pass_discount

    def check_open_pass(self, s: State, action: OpenPass) -> str | None:
        if objection := self.cannot_open(s, action):
            return objection
        if self.it(s).cash < self.pass_cost(s, action):
            return f"opening it costs {self.pass_cost(s, action)}"
        return None

    def cannot_open(self, s: State, action: OpenPass) -> str | None:
        if action.hex not in s.board.closed:
            return f"{action.hex} is not a closed pass"
        return first(
            action.private not in self.own(s, PASS_OPENING)
            and f"{self.company} has no private that opens a pass",
            not s.has_reached(companies.SOUTH_OPENS) and f"passes open from phase {companies.SOUTH_OPENS}",
            not action.private and companies.is_minor(s, self.it(s)) and "a minor may not open a pass",
            not action.private and self.opened and "only one pass may be opened in a turn",
        ) or first(
            (action.hex, 0) not in reach(s.board, self.company).stops and f"{self.company} has no track to it"
        )

    def do_open_pass(self, s: State, action: OpenPass) -> None:
        self.it(s).pay(s.bank, self.pass_cost(s, action))
        s.board = replace(s.board, closed=s.board.closed - {action.hex})
        if action.private:
            s.close_private(action.private)
        else:
            self.opened = True

    def cities(self, s: State) -> list[Place]:
        company = self.it(s)
        able = company.spare_tokens and company.cash >= s.facts.token_cost and not self.tokened
        return companies.open_cities(s, company) if able else []

    def check_place_token(self, s: State, action: PlaceToken) -> str | None:
        return first(
            self.tokened and "only one token may be placed in a turn",
            not self.it(s).spare_tokens and f"{self.company} has no token to place",
            self.it(s).cash < s.facts.token_cost and f"a token costs {s.facts.token_cost}",
        ) or tokens.cannot_place(s.board, self.company, action, self.cities(s))

    def do_place_token(self, s: State, action: PlaceToken) -> None:
        """The second token on a pass is paid for to the company already there."""
        city = s.board.city(action.hex, action.city)
        hosts = [s.companies[name] for name in s.board.holders(city) if name and city.kind == "pass"]
        self.it(s).pay(hosts[0] if hosts else s.bank, s.facts.token_cost)
        s.board = s.board.place_token(action.hex, self.company, action.city)
        self.it(s).spare_tokens -= 1
        self.tokened = True
