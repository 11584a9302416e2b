"""What each action of an export does to the board. A family of titles adds its own by extending this."""

from collections.abc import Callable

from hexgrid.support.errors import BadInput, quote
from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.follow.events import by_players
from titles.follow.layout import HOME, City, Piece
from titles.follow.ledger import Happening
from titles.follow.rounds import RUN, SHARE, Rounds
from titles.follow.suspicions import Closure, LaterPhase, Purchase, Suspicion
from titles.formats import values
from titles.model.position import EarlierLay

_OF_NO_CONSEQUENCE = frozenset(
    {
        *("pass", "message", "log", "end_game", "destination_connection"),
        *("take_loan", "payoff_loan", "payoff_player_debt", "payoff_player_debt_partial"),
    }
)
PRESIDENCY = 20  # percent


class Follower(Rounds):
    """An action of type `kind` is followed by the method `on_kind`."""

    buys_in_silence = False
    """Whether trains leave the bank with no action, other than by the title's events."""

    def set_up(self) -> None:
        for company in self.title.companies if self.rules.homes == "set-up" else ():
            if self.title.charter(company).home:
                self.ledger.place_home(company)
        self.happen(Happening("set-up"))

    def prepare(self, action: Entry) -> None:
        """Make the silent changes that the action shows to have come before it."""
        self.index = action.ordinal
        if action.actor == "company" and self.is_known(action):
            self.title.company(action.entity)
        self.notice(action)
        if action.type == "run_routes":
            self.before_run(action)

    def apply(self, action: Entry) -> None:
        if not self.is_known(action):
            raise BadInput(f"no action of the type {quote(action.type)} is known in {self.title.name}")
        self.just_started = None
        handler: Callable[[Entry], None] | None = getattr(self, f"on_{action.type}", None)
        if handler:
            handler(action)

    def is_known(self, action: Entry) -> bool:
        kind = action.type
        return kind in _OF_NO_CONSEQUENCE or kind.startswith("program_") or hasattr(self, f"on_{kind}")

    def before_run(self, action: Entry) -> None:
        """For a family in which a run can show what has been bought."""

    def wind_up(self, company: str | None) -> None:
        """The log ends here, or is read no further. `company` is the one that is asked about, if any is."""

    def ready_for_next_run(self, company: str) -> None:
        self.ledger.place_home(company)
        if company in self.had_turn and (company != self.current or self.stage >= RUN):
            for card in self.ledger.firms[company].trains:
                card.resting = False

    def open_questions(self, company: str) -> list[Suspicion]:
        """As that company is about to run."""
        self.suspicions = {key: each for key, each in self.suspicions.items() if each.is_open(self.ledger)}
        return [
            each
            for each in self.suspicions.values()
            if not isinstance(each, Closure) or each.company != company
        ]

    def is_likely(self, suspicion: Suspicion) -> bool:
        if isinstance(suspicion, Closure):
            return self.foresight.vanishes(suspicion.company, self.index)
        return isinstance(suspicion, LaterPhase)

    def due_to_run(self) -> str | None:
        """The company that is in its turn and has yet to run."""
        extra = [company for company in self.ledger.firms if self.has_extra_run(company)]
        return (
            extra[0]
            if extra
            else self.current
            if self.stage < RUN and self.current in self.ledger.firms
            else None
        )

    def acting(self, action: Entry) -> str:
        """The company that acts, or that the private acts for."""
        company = self.behind(action)
        if company is None:
            raise BadInput(f"{quote(action.entity)} acts for no company")
        return company

    def behind(self, action: Entry) -> str | None:
        if action.actor != "private":
            return action.entity if action.actor == "company" else None
        owner = self.ledger.owners.get(self.private(action.entity)) or self.ledger.last_owners.get(
            action.entity
        )
        return owner or action.given("tokener") or self.current

    def private(self, name: str) -> str:
        return values.choose("private", name, self.title.privates)

    def announce(self, action: Entry, hex: str | None = None, train: str | None = None) -> None:
        private = action.entity if action.actor == "private" else None
        self.happen(Happening(action.type, self.behind(action), private, train, hex, action))

    # Track and tokens

    def on_lay_tile(self, action: Entry) -> None:
        hex, tile, layout = self.title.hex(action.text("hex")), action.text("tile"), self.ledger.layout
        name = split_id(tile, "tile")[0]
        is_upgrade = layout.tiles.tiles[hex].tile.color != "white" and name not in self.rules.ignored_tiles
        if name not in self.rules.ignored_tiles:
            layout.lay(hex, tile, name, action.number("rotation"))
            if action.actor == "company":
                self._check_color(self.title.tile(name).color)
        if self.current and self.behind(action) == self.current:
            is_extra = action.actor == "private" and not self.title.privates[action.entity].uses_lay
            self.turn = self.turn._replace(laid=(*self.turn.laid[-8:], EarlierLay(hex, is_upgrade, is_extra)))
        self.announce(action, hex)

    def _check_color(self, color: str) -> None:
        """A tile's colour shows the earliest that the phase can be."""
        phases = self.title.phases
        needed = next((name for name, phase in phases.items() if color in phase.colors), None)
        if needed is None or needed in self.ledger.phases_begun():
            return
        for purchase in self.open_questions(""):
            if isinstance(purchase, Purchase) and split_id(purchase.train, "train")[0] == phases[needed].on:
                purchase.come_true(self.ledger)
                return
        self.suspicions[LaterPhase(needed).key] = LaterPhase(needed)

    def on_place_token(self, action: Entry) -> None:
        layout = self.ledger.layout
        city = layout.city_called(action.text("city"))
        piece = layout.lifted.pop(0) if layout.lifted else self.new_token(action)
        adding = action.actor == "private" and self.title.privates[action.entity].adds_slot
        if None not in city.slots and not adding:
            self.make_room(city)
            adding = None not in city.slots and bool(self._may_have_closed(city))
        self.place(action, city, piece, adding)
        self.announce(action, city.hex)

    def new_token(self, action: Entry) -> Piece:
        if action.record.get("token_type") == "neutral":
            return Piece(None)
        company = self.acting(action)
        if action.actor == "private":
            stand_in = self.title.privates[action.entity].token
            return Piece(None if stand_in == "neutral" else stand_in or company, action.entity)
        if not self.ledger.firm(company).has_home:
            self.ledger.firms[company].has_home = True
            self.ledger.layout.release(company)
            return Piece(company, HOME)
        self.turn = self.turn._replace(token_placed=True)
        return Piece(company)

    def place(self, action: Entry, city: City, piece: Piece, adding: bool) -> None:
        self.ledger.layout.place(city, piece, adding=adding)

    def make_room(self, city: City) -> None:
        """A token goes into a city that seemed full, so a company with a token there has closed."""
        holders = [piece.company for piece in city.slots if piece and piece.company in self.ledger.firms]
        silent = [Closure(each) for each in holders if each and not self.foresight.lives_on(each, self.index)]
        for closure in silent if self.prices and not self._may_have_closed(city) else ():
            self.suspicions[closure.key] = closure
        suspected = [closure.key for closure in silent if closure.key in self.suspicions]
        if len(suspected) == 1:  # of several, each stays a doubt, and the city has a slot too many meanwhile
            self.settle(suspected[0])

    def _may_have_closed(self, city: City) -> list[str]:
        holders = [piece.company for piece in city.slots if piece and piece.company]
        return [company for company in holders if Closure(company).key in self.suspicions]

    def on_remove_token(self, action: Entry) -> None:
        self.ledger.layout.take(self.ledger.layout.city_called(action.text("city")), action.number("slot"))

    def on_buy_token(self, action: Entry) -> None:
        city = self.ledger.layout.city_called(action.text("city"))
        self.ledger.layout.take(city, action.number("slot"))
        self.ledger.layout.put(city, action.number("slot"), Piece(self.acting(action)))

    # Trains

    def on_run_routes(self, action: Entry) -> None:
        if self.has_extra_run(action.entity) or action.entity != self.current:
            self.use_up(action.entity)
            return
        self.takings = self.priced_run if (stated := action.revenue()) is None else stated
        self.pass_dividend()

    def on_dividend(self, action: Entry) -> None:
        if action.entity == self.current:
            self.paid_out = {"payout": self.takings, "half": self.takings // 2}.get(
                action.given("kind") or "", 0
            )

    def on_buy_train(self, action: Entry) -> None:
        ledger, train = self.ledger, action.text("train")
        if self.buys_in_silence or any(event.export_train for event in self.rules.events):
            ledger.catch_up_with(train, self.left_the_bank)
        if (traded := action.given("exchange")) is not None:
            ledger.bank.pool[traded] = ledger.take_train(traded)
        ledger.gain_train(self.acting(action), train, action.given("variant"))
        self.announce(action, train=train)

    def left_the_bank(self, train: str) -> None:
        """A later train has been bought, and nothing has shown this one to go."""
        self.ledger.gain_train(None, train)

    def on_discard_train(self, action: Entry) -> None:
        self.ledger.bank.pool[action.text("train")] = self.ledger.take_train(action.text("train"))

    def on_scrap_train(self, action: Entry) -> None:
        self.ledger.take_train(action.text("train"))

    # Privates and perks

    def on_buy_company(self, action: Entry) -> None:
        if action.actor == "company":
            self.ledger.gain_private(action.entity, self.private(action.text("company")))

    def on_assign(self, action: Entry) -> None:
        marker = self.ledger.marker_of(self.private(action.entity)) if action.actor == "private" else None
        if marker and action.text("target_type") == "hex":
            self.ledger.marked[marker] = self.title.hex(action.text("target"))
        elif marker:
            self.ledger.perks[marker] = self.title.company(action.text("target"))
        self.announce(action)

    def on_choose(self, action: Entry) -> None:
        self.announce(action)

    on_choose_ability = on_special_buy = on_choose

    # Shares

    def on_bid(self, action: Entry) -> None:
        if (
            self.rules.homes == "bid"
            and action.actor == "player"
            and (company := action.given("corporation"))
        ):
            self.ledger.place_home(company)

    def on_par(self, action: Entry) -> None:
        ledger, company = self.ledger, action.text("corporation")
        if company in ledger.firms and ledger.firms[company].percent_sold:  # so it has closed
            ledger.close(company)
        is_first = not any(firm.percent_sold for firm in ledger.firms.values())
        extra = by_players(self.rules.first_par_shares, ledger.players) if is_first else 0
        ledger.firm(company).percent_sold, self.just_started = PRESIDENCY + SHARE * extra, company
        self.suspicions.pop(Closure(company).key, None)
        if self.prices:
            self.prices.par(company, action.text("share_price"))
        if self.rules.homes in ("par", "bid"):
            ledger.place_home(company)
        self._float(company)

    def on_buy_shares(self, action: Entry) -> None:
        if action.actor == "private":  # it is given up for the share
            self.ledger.owners.pop(action.entity, None)
        for company, share in action.shares():
            firm = self.ledger.firms.get(company) if action.actor != "private" else self.ledger.firm(company)
            if firm and share not in firm.shares and len(firm.shares) < 100:
                firm.shares.add(share)
                self._float(company)

    def _float(self, company: str) -> None:
        if self.rules.homes == "float" and self.is_afloat(company):
            self.ledger.place_home(company)

    def on_sell_shares(self, action: Entry) -> None:
        shares = action.shares()
        if self.prices and shares and (company := shares[0][0]) in self.ledger.firms:
            self.ledger.firms[company].in_market = True
            percent = action.number("percent") if action.given("percent") else 0
            if action.actor == "player" or self.prices.market.falls_per_share:
                self.prices.sell(company, max(len(shares), percent // SHARE))
            self.index += 1  # this sale is no sign that the company outlives it
            self.watch_price(company)

    def on_bankrupt(self, action: Entry) -> None:
        """Which other companies the player presides over is known only as far as the log shows."""
        ledger, effect = self.ledger, self.rules.bankruptcy
        self.index += 1
        if effect in ("closes the company", "closes the player's companies"):
            ledger.close(self.acting(action))
        for company in list(ledger.firms) if effect != "ends the game" else ():
            is_minor = self.title.charter(company).shares == 1
            if effect == "closes the player's companies" or (
                effect == "closes the player's minors" and is_minor
            ):
                self.suspect(Closure(company))
                if Closure(company).key in self.suspicions and self.is_likely(Closure(company)):
                    self.settle(Closure(company).key)
            elif self.prices:  # the player's shares are sold with no action
                self.prices.sell(company, len(self.prices.market.rows))
                self.watch_price(company)
