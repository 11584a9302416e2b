"""Defines what a player can decide. An action never says who takes it: the game knows whose turn it is."""

import re
from dataclasses import dataclass, field, replace
from sys import intern
from typing import Any, ClassVar, Literal, NamedTuple, dataclass_transform

from titles.model.move import Move

DividendKind = Literal["payout", "half", "withhold"]
ShareSource = Literal["treasury", "market"]


class IllegalAction(ValueError):
    """The rules do not allow the action now. The game is as it was."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Action:
    """Each kind of action is a frozen dataclass."""

    kind: ClassVar[str]
    """This is the class's name in snake case."""
    checked_by: ClassVar[str]
    done_by: ClassVar[str]
    """These are the names of the methods in which a step deals with it."""
    recorded_only: ClassVar[bool] = False
    """This says whether only the replay of an export may take it."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        cls.kind = re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower()
        cls.checked_by = intern(f"check_{cls.kind}")
        cls.done_by = intern(f"do_{cls.kind}")


class Pass(Action):
    """End the present step or turn, or leave an auction."""


class Skip(Action):
    """End a step that an export leaves out, where the site is not consistent about asking."""

    recorded_only = True


class Bid(Action):
    """Bid for a private, a company to be founded, or a company for sale."""

    lot: str
    price: int


class Par(Action):
    company: str
    price: int


class BuyShare(Action):
    company: str
    source: ShareSource = "treasury"
    """The treasury includes unissued stock."""
    numbers: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """This says which certificates an export names. Any will do in play."""


class SellShares(Action):
    company: str
    count: int = 1
    numbers: tuple[int, ...] = field(default=(), compare=False, repr=False)


class BuyBack(Action):
    """The company buys its own shares from the market."""

    company: str
    count: int = 1
    numbers: tuple[int, ...] = field(default=(), compare=False, repr=False)


class Short(Action):
    company: str


class ChooseSize(Action):
    shares: int


class HandIn(Action):
    """Give a private to the company being founded."""

    private: str


class LayTile(Action):
    hex: str
    tile: str
    rotation: int
    private: str | None = None
    """This is the private whose power lays it."""

    def as_move(self) -> Move:
        return Move.lay(self.hex, self.tile, self.rotation, private=self.private)


class PlaceBridge(Action):
    """Place a private's bridge, or its port or freight marker."""

    private: str
    hex: str

    def as_move(self) -> Move:
        return Move.place_marker(self.hex, "bridge", private=self.private)


class PlaceToken(Action):
    hex: str
    city: int = 0

    def as_move(self) -> Move:
        return Move.token(self.hex, self.city)


class RemoveToken(Action):
    hex: str
    city: int = 0


class RunTrains(Action):
    """Run the proven best run, or these routes, in any form that `check` takes."""

    routes: Any = field(default=None, hash=False)


class RecordedRun(Action):
    """Run as an export says. Its figures stand, as they do on the site, so only a replay may take it."""

    revenue: int
    subsidy: int
    trains: tuple[str, ...]
    hexes: tuple[str, ...]
    """These are the hexes of its stops."""
    record: Any = field(hash=False, repr=False)

    recorded_only = True


class Dividend(Action):
    how: DividendKind


class BuyTrain(Action):
    company: str
    train: str
    """This is its id, such as "3-0". The seller is whoever has it."""
    price: int
    version: str | None = None
    """This says which side of a new card, where it has two."""

    def as_move(self) -> Move:
        return Move(
            "train", cost=self.price, train=self.version or self.train.rpartition("-")[0], train_id=self.train
        )


class DiscardTrain(Action):
    train: str


class TakeLoan(Action):
    company: str

    def as_move(self) -> Move:
        return Move("loan")


class RepayLoan(Action):
    company: str


class Convert(Action):
    """Go from two shares to five, or five to ten."""


class Merge(Action):
    """Take over that company: an equal in the 1817 family, a minor in 18ESP."""

    company: str


class OfferCompany(Action):
    company: str


class NameBuyer(Action):
    """Say which of one's companies makes the acquisition."""

    company: str


class GoBankrupt(Action):
    """Leave the game rather than raise the money owed."""


class EndGame(Action):
    """Stop and score. It may be taken at any time, and is never listed."""


class BuyPrivate(Action):
    private: str
    price: int

    def as_move(self) -> Move:
        return Move.buy_private(self.private, cost=self.price)


class AttachImprovement(Action):
    """Attach the improvement, as an export does. In play, `RunTrains` places it."""

    train: str

    recorded_only = True


class ChooseTrain(Action):
    """Choose the version of the free train that comes with a private."""

    version: str


class OpenPass(Action):
    hex: str
    private: str | None = None

    def as_move(self) -> Move:
        return Move.open_pass(self.hex, private=self.private)


class KeepToken(Action):
    """Say whether to put a token of one's own in place of an absorbed minor's."""

    replace: bool


class CombineTrains(Action):
    train: str
    rusted: str
    """This is the type or version that is added to it."""


class ReachDestination(Action):
    """The game takes this by itself, as soon as the track is there."""


class RepayDebt(Action):
    """Pay off a player's loan in full."""


class Priced(NamedTuple):
    """This is the same action at any price from its own up to `most`, in steps of `step`."""

    action: Bid | BuyTrain | BuyPrivate
    most: int
    step: int = 1

    @property
    def prices(self) -> range:
        return range(self.action.price, self.most + 1, self.step)

    def at(self, price: int) -> Action:
        return replace(self.action, price=price)


LegalAction = Action | Priced
