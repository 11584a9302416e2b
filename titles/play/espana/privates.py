"""The seven privates, and tenders."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import depot
from titles.play.actions import BuyPrivate, BuyTender, ChooseTrain, Option, Priced
from titles.play.espana import companies
from titles.play.state import Corporation, Player, State, TrainCard
from titles.play.steps import CompanyStep, first

MINE_LAY, TRAIN, PERMANENT_TRAIN, PASS_OPENING, TENDERS, SHARE, PRESIDENCY = (f"P{n}" for n in range(1, 8))
FREE_TRAIN = TrainCard("2-0", "2", "2", resting=True)
TWO_P = TrainCard("2P-0", "2P", "2P", first_run=True)


def pay_income(s: State) -> None:
    for name, private in s.title.privates.items():
        if owner := s.owner_of(name):
            s.bank.pay(owner, private.income)


def close_all(s: State) -> None:
    if isinstance(owner := s.owner_of(PERMANENT_TRAIN), Corporation):
        owner.trains += (TWO_P,)
    for private in s.title.privates:
        s.close_private(private)
    s.private_tenders = 0


def got_a_train(s: State, company: Corporation) -> None:
    if company.id == s.gifts[1]:
        s.close_private(PRESIDENCY)


def give_tender(s: State, company: Corporation) -> None:
    """A second one goes to the bank."""
    s.bank_tenders += company.tender
    company.tender = True


@dataclass
class Shopping(CompanyStep):
    """Buying privates from players, and tenders. It is open all turn, and asked once more at the end."""

    doing = "buy privates or a tender"

    def most(self, s: State, private: str) -> int:
        percent = s.facts.private_price_percent.get(s.phase, 0)
        return min(s.title.privates[private].value * percent // 100, self.it(s).cash)

    def candidates(self, s: State) -> Iterator[Option]:
        yield from (Priced(BuyPrivate(private, 1), self.most(s, private)) for private in s.title.privates)
        yield from (BuyTender(from_bank=False), BuyTender(from_bank=True))

    def check_buy_private(self, s: State, action: BuyPrivate) -> str | None:
        if not isinstance(s.owner_of(action.private), Player) or action.private == PRESIDENCY:
            return f"{action.private} is not a private that a player can sell"
        most = self.most(s, action.private)
        if 1 <= action.price <= most:
            return None
        return f"{self.company} may pay 1 to {most} for {action.private}"

    def do_buy_private(self, s: State, action: BuyPrivate) -> None:
        company = self.it(s)
        company.pay(s.owner_of(action.private) or s.bank, action.price)
        s.give_private(action.private, company)
        if action.private == TRAIN:
            s.schedule(TakingTrain(self.company), depot.Discarding())
        elif action.private == TENDERS:
            give_tender(s, company)
            s.bank_tenders, s.private_tenders = s.bank_tenders + s.private_tenders, 0
            s.close_private(TENDERS)

    def check_buy_tender(self, s: State, action: BuyTender) -> str | None:
        return first(
            not (s.bank_tenders if action.from_bank else s.private_tenders) and "no tender is for sale there",
            self.it(s).tender and f"{self.company} already has a tender",
            self.it(s).cash < s.facts.tender_cost and f"a tender costs {s.facts.tender_cost}",
        )

    def do_buy_tender(self, s: State, action: BuyTender) -> None:
        self.it(s).pay(s.bank, s.facts.tender_cost)
        give_tender(s, self.it(s))
        if action.from_bank:
            s.bank_tenders -= 1
        else:
            s.private_tenders -= 1
            s.bank.pay(s.owner_of(TENDERS) or s.bank, s.facts.tender_royalty)


@dataclass
class TakingTrain(CompanyStep):
    """P2 closes for a 2-train, unless those have rusted. A major picks its gauge."""

    version: str = FREE_TRAIN.name

    doing = "choose the free train's gauge"
    may_pass = False

    def has_rusted(self, s: State) -> bool:
        return FREE_TRAIN.type in depot.rusted(s)

    def candidates(self, s: State) -> list[Option]:
        choosing = not self.has_rusted(s) and not companies.is_minor(s, self.it(s))
        return [ChooseTrain(version) for version in depot.versions(s, FREE_TRAIN.type) if choosing]

    def check_choose_train(self, s: State, action: ChooseTrain) -> str | None:
        return None if action in self.candidates(s) else f"the free train cannot be a {action.version}"

    def do_choose_train(self, s: State, action: ChooseTrain) -> None:
        self.version, self.done = action.version, True

    def finish(self, s: State) -> None:
        s.close_private(TRAIN)
        if not self.has_rusted(s):
            self.it(s).trains += (FREE_TRAIN._replace(name=self.version),)
            got_a_train(s, self.it(s))
