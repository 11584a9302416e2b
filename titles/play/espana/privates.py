"""Holds the seven privates, and tenders."""

from collections.abc import Iterator

from titles.model.move import Move
from titles.model.state import TrainCard
from titles.play.core import depot
from titles.play.core.actions import Action, BuyPrivate, ChooseTrain, LegalAction, Priced
from titles.play.core.holders import Company, Player
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, first_objection
from titles.play.espana import companies
from titles.rules import trains as train_rules

MINE_LAY, TRAIN, PERMANENT_TRAIN, _, TENDERS, SHARE, PRESIDENCY = (f"P{n}" for n in range(1, 8))
TENDER = "tender"  # the flag
BANK = "bank"  # which sells tenders, as P5 does
FREE_TRAIN = TrainCard("2-0", "2", "2", resting=True)


class BuyTender(Action):
    from_bank: bool

    def as_move(self) -> Move:
        return Move.improve(TENDER)


def read_special_buy(description: str) -> BuyTender:
    """Return the purchase that the site describes so. It tells the two sellers apart by the word "bank"."""
    return BuyTender(from_bank="bank" in description)


def special_buy(state: State, action: Action) -> dict[str, object] | None:
    """Return the fields of the site's record, if the action buys a tender."""
    if not isinstance(action, BuyTender):
        return None
    owner = state.owner_of(TENDERS)
    seller = owner.name if isinstance(owner, Player) and "bank" not in owner.name else "a player"
    description = f"Tender from {BANK if action.from_bank else seller}"
    return {"description": description, "cost": state.facts.tender_cost}


def pay_income(state: State) -> None:
    for name, private in state.title.privates.items():
        if owner := state.owner_of(name):
            state.bank.pay(owner, private.income)


def got_a_train(state: State, company: Company) -> None:
    if company.id == state.gifts[1]:
        state.close_private(PRESIDENCY)


def has_tender(company: Company) -> bool:
    return TENDER in company.flags


def give_tender(state: State, company: Company) -> None:
    """Give the company a tender. A second one goes to the bank."""
    if has_tender(company):
        state.for_sale[BANK] += 1
    company.flags |= {TENDER}


class BuyingPrivates(CompanyStep):
    """A company may buy privates and a tender all turn, and is asked once more at the end."""

    doing = "buy privates or a tender"

    def is_asked_anyway(self, state: State) -> bool:
        """From P5's purchase until the privates close, the site counts one tender more than there is."""
        company = self.acting(state)
        miscounted = not state.owner_of(TENDERS) and not state.has_reached(companies.LATE_PHASE)
        return miscounted and not has_tender(company) and company.cash >= state.facts.tender_cost

    def max_price(self, state: State, private: str) -> int:
        percent = state.facts.private_price_percent.get(state.phase, 0)
        return min(state.title.privates[private].value * percent // 100, self.acting(state).cash)

    def candidates(self, state: State) -> Iterator[LegalAction]:
        if state.facts.private_price_percent.get(state.phase):
            held = [private for player in state.players.values() for private in player.privates]
            for private in filter(held.__contains__, state.title.privates):
                yield Priced(BuyPrivate(private, 1), self.max_price(state, private))
        if not has_tender(self.acting(state)):
            yield from [BuyTender(seller == BANK) for seller in (TENDERS, BANK) if state.for_sale[seller]]

    def check_buy_private(self, state: State, action: BuyPrivate) -> str | None:
        if not isinstance(state.owner_of(action.private), Player) or action.private == PRESIDENCY:
            return f"{action.private} is not a private that a player can sell"
        limit = self.max_price(state, action.private)
        if 1 <= action.price <= limit:
            return None
        return f"{self.company} may pay 1 to {limit} for {action.private}"

    def do_buy_private(self, state: State, action: BuyPrivate) -> None:
        company = self.acting(state)
        company.pay(state.owner_of(action.private) or state.bank, action.price)
        state.give_private(action.private, company)
        if action.private == TRAIN:
            state.schedule(TakingTrain(self.company), depot.Discarding())
        elif action.private == TENDERS:
            give_tender(state, company)
            state.for_sale = {BANK: sum(state.for_sale.values()), TENDERS: 0}
            state.close_private(TENDERS)

    def check_buy_tender(self, state: State, action: BuyTender) -> str | None:
        return first_objection(
            not state.for_sale[BANK if action.from_bank else TENDERS] and "no tender is for sale there",
            has_tender(self.acting(state)) and f"{self.company} already has a tender",
            self.acting(state).cash < state.facts.tender_cost and f"a tender costs {state.facts.tender_cost}",
        )

    def do_buy_tender(self, state: State, action: BuyTender) -> None:
        self.acting(state).pay(state.bank, state.facts.tender_cost)
        give_tender(state, self.acting(state))
        state.for_sale[BANK if action.from_bank else TENDERS] -= 1
        if not action.from_bank:
            state.bank.pay(state.owner_of(TENDERS) or state.bank, state.facts.tender_royalty)


class TakingTrain(CompanyStep):
    """P2 closes for a 2-train, unless those have rusted. A major picks its gauge."""

    version: str = FREE_TRAIN.name

    doing = "choose the free train's gauge"
    may_pass = False

    def has_rusted(self, state: State) -> bool:
        return FREE_TRAIN.type in train_rules.rusted_types(state)

    def candidates(self, state: State) -> list[LegalAction]:
        minor = companies.is_minor(state, self.acting(state))
        versions = [FREE_TRAIN.name] if minor else state.title.train_versions[FREE_TRAIN.type]
        return [ChooseTrain(version) for version in versions]

    def formality(self, state: State) -> Action | None:
        no_choice = self.has_rusted(state) or companies.is_minor(state, self.acting(state))
        return ChooseTrain(FREE_TRAIN.name) if no_choice else None

    def check_choose_train(self, state: State, action: ChooseTrain) -> str | None:
        if action not in self.candidates(state):
            return f"the free train cannot be a {action.version}"
        return None

    def do_choose_train(self, state: State, action: ChooseTrain) -> None:
        self.version = action.version
        self.done = True

    def finish(self, state: State) -> None:
        state.close_private(TRAIN)
        if not self.has_rusted(state):
            self.acting(state).trains += (FREE_TRAIN._replace(name=self.version),)
            got_a_train(state, self.acting(state))
