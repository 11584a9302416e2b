"""What may have happened with no action to show it."""

from dataclasses import dataclass
from typing import Protocol

from titles.follow.ledger import Ledger


class Suspicion(Protocol):
    @property
    def key(self) -> str:
        """By which a user says that it is so."""

    @property
    def supposition(self) -> str: ...

    @property
    def denial(self) -> str: ...

    @property
    def evidence(self) -> str: ...

    def is_open(self, ledger: Ledger) -> bool:
        """Whether it could still make a difference."""

    def come_true(self, ledger: Ledger) -> None: ...


@dataclass(frozen=True)
class Closure:
    company: str

    @property
    def key(self) -> str:
        return f"closed:{self.company}"

    @property
    def supposition(self) -> str:
        return f"{self.company} has closed"

    @property
    def denial(self) -> str:
        return f"{self.company} is still open"

    @property
    def evidence(self) -> str:
        return f"whether {self.company}'s tokens are on the map"

    def is_open(self, ledger: Ledger) -> bool:
        return self.company in ledger.firms

    def come_true(self, ledger: Ledger) -> None:
        ledger.close(self.company)


@dataclass(frozen=True)
class Purchase:
    """A company with no player to act for it has bought the bank's trains, up to this one."""

    company: str
    train: str

    @property
    def key(self) -> str:
        return f"bought:{self.company}:{self.train}"

    @property
    def supposition(self) -> str:
        return f"{self.company} has bought the bank's trains up to {self.train}"

    @property
    def denial(self) -> str:
        return f"train {self.train} is still in the bank"

    @property
    def evidence(self) -> str:
        return f"the phase and {self.company}'s trains"

    def is_open(self, ledger: Ledger) -> bool:
        return self.train not in ledger.bank.gone

    def come_true(self, ledger: Ledger) -> None:
        ledger.catch_up_with(self.train, lambda train: ledger.gain_train(self.company, train))
        if self.train not in ledger.bank.gone:
            cheaper = min(
                ledger.bank.sides_of(self.train), key=lambda side: ledger.title.trains[side].price or 0
            )
            ledger.gain_train(self.company, self.train, cheaper)


@dataclass(frozen=True)
class LaterPhase:
    """A tile has been laid whose colour comes only with this phase."""

    phase: str

    @property
    def key(self) -> str:
        return f"phase:{self.phase}"

    @property
    def supposition(self) -> str:
        return f"phase {self.phase} has begun"

    @property
    def denial(self) -> str:
        return f"phase {self.phase} has not begun"

    @property
    def evidence(self) -> str:
        return "the phase"

    def is_open(self, ledger: Ledger) -> bool:
        return self.phase not in ledger.phases_begun()

    def come_true(self, ledger: Ledger) -> None:
        ledger.start_phase(self.phase)
