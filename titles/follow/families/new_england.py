"""18NewEngland: minors that are reserved before they are formed, and that close without a train."""

from titles.exports.entries import Entry
from titles.follow.families.mergers import WithMergers


class NewEngland(WithMergers):
    doubles = True

    def set_up(self) -> None:
        self.reserved: set[str] = set()
        super().set_up()

    def on_par(self, action: Entry) -> None:
        company = self.title.company(action.text("corporation"))
        if self.operating_rounds or company in self.reserved:
            super().on_par(action)
        self.reserved.add(company)

    def is_afloat(self, company: str) -> bool:
        return True

    def begin_turn(self, company: str) -> None:
        """The first round's minors each start with a train, and these are numbered in operating order."""
        super().begin_turn(company)
        train = f"{next(iter(self.title.trains))}-{len(self.had_turn) - 1}"
        if self.operating_rounds == 1 and train not in self.ledger.bank.gone:
            self.ledger.gain_train(company, train, silently=True)

    def end_turn(self) -> None:
        company = self.current
        super().end_turn()
        firm = self.ledger.firms.get(company or "")
        if company and firm and not firm.trains and self.ledger.kind(company) == "minor":
            self.ledger.close(company)
