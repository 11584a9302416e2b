"""Holds players and companies, and what they hold."""

from dataclasses import dataclass, field

from titles.model.state import CompanyState
from titles.rules.shares import MARKET, TREASURY, Certificates


@dataclass
class Purse:
    cash: int = 0

    def pay(self, payee: "Purse", amount: int) -> None:
        self.cash -= amount
        payee.cash += amount


@dataclass(kw_only=True)
class Player(Purse):
    id: str
    name: str
    privates: tuple[str, ...] = ()
    bankrupt: bool = False
    debt: int = 0


@dataclass(kw_only=True)
class Company(CompanyState, Purse):
    """This is a company of a whole game, with its running accounts."""

    size: int
    """This is its number of shares."""
    shares: Certificates = field(default_factory=lambda: Certificates({}))
    """Number 0 is the president's."""
    shorts: Certificates = field(default_factory=lambda: Certificates({}))
    space: int | None = None
    """This is its space on the market, or None before it has a price."""
    arrival: int = 0
    spare_tokens: int = 0
    operated: bool = False

    # The 1817 family
    loans: int = 0
    tokens_owed: int = 0
    takeovers: int = field(default=0, compare=False)
    bankrupt_president: str | None = None

    # 18ESP
    floated: bool = True
    goals_left: tuple[str, ...] = ()
    has_had_track: bool = False
    """This says whether its track has ever joined two stops when it was due to run."""

    @property
    def president(self) -> str | None:
        holder = self.shares.get(0)
        return None if holder in (TREASURY, MARKET) else holder
