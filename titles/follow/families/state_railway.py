"""The state railway of 1867 and 1861, which takes the tokens of companies that fail."""

from dataclasses import dataclass

from hexgrid.support.errors import BadInput
from titles.follow.layout import City, Piece
from titles.follow.ledger import Ledger
from titles.follow.suspicions import Closure


def state_railway(ledger: Ledger) -> str:
    for id, charter in ledger.title.companies.items():
        if charter.kind == "national":
            return id
    raise BadInput("this family needs a company of the kind 'national'")


def runs_trains(ledger: Ledger) -> bool:
    return ledger.title.charter(state_railway(ledger)).home is not None


def nationalise(ledger: Ledger, company: str, has_run: bool = True) -> None:
    state, layout = state_railway(ledger), ledger.layout
    if company not in ledger.firms:
        return
    if runs_trains(ledger):
        ledger.hand_over(company, state, resting=has_run)
    columns = ledger.title.phases[ledger.phase].columns

    def worth(token: tuple[City, int]) -> tuple[int, str]:
        city = token[0]
        return layout.tiles.tiles[city.hex].cities[city.number].stop.value(columns), city.hex

    for city, slot in sorted(layout.tokens_of(company), key=worth, reverse=True):
        takes_it = not layout.is_in(state, city.hex) and (
            tokens_to_spare(ledger) > 0 or city.hex in _kept_for(ledger)
        )
        layout.put(city, slot, Piece(state) if takes_it else None)
    ledger.firms[company].trains = []
    ledger.close(company)


def tokens_to_spare(ledger: Ledger) -> int:
    state = state_railway(ledger)
    return (
        (ledger.title.charter(state).tokens or 0)
        - len(ledger.layout.tokens_of(state))
        - len(_kept_for(ledger))
    )


def _kept_for(ledger: Ledger) -> list[str]:
    """The hexes for which a token is still held back."""
    state, following = state_railway(ledger), ledger.title.following
    hexes = [*(following.state_hexes if following else ()), ledger.title.charter(state).home]
    return [hex for hex in hexes if hex and not ledger.layout.is_in(state, hex)]


@dataclass(frozen=True)
class Default(Closure):
    """A company could not pay its interest."""

    @property
    def supposition(self) -> str:
        return f"{self.company} has been nationalised for unpaid interest"

    def come_true(self, ledger: Ledger) -> None:
        nationalise(ledger, self.company)


@dataclass(frozen=True)
class OtherOrder:
    """Companies were nationalised in another order, so the state's last token went to another city."""

    taken: str
    passed_over: tuple[str, int]
    state: str

    @property
    def key(self) -> str:
        return f"token:{self.passed_over[0]}:{self.taken}"

    @property
    def supposition(self) -> str:
        return f"{self.state} has a token on {self.passed_over[0]}, and none on {self.taken}"

    @property
    def denial(self) -> str:
        return f"{self.state} has a token on {self.taken}"

    @property
    def evidence(self) -> str:
        return f"where {self.state}'s tokens are"

    def is_open(self, ledger: Ledger) -> bool:
        hex, city = self.passed_over
        cities = ledger.layout.cities[hex]
        has_room = None in cities[min(city, len(cities) - 1)].slots
        return (
            has_room
            and ledger.layout.is_in(self.state, self.taken)
            and not ledger.layout.is_in(self.state, hex)
        )

    def come_true(self, ledger: Ledger) -> None:
        layout, (hex, number) = ledger.layout, self.passed_over
        if self.is_open(ledger):
            layout.clear(lambda city, piece: piece.company == self.state and city.hex == self.taken)
            layout.place(layout.cities[hex][min(number, len(layout.cities[hex]) - 1)], Piece(self.state))
