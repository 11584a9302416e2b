"""1850: the shares of 1870, with the Mesabi right, edge tokens, and privates that outlive the others."""

from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.families.frisco1870 import Frisco1870, FriscoLedger
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import moves, rights

FLAGS = {"Buy Mesabi Token": "mesabi", "Place Edge Token": "edge_token"}
"""Each of these choices buys that flag."""
CREDIT_MOBILIER = "CM"
"""This private closes with the first 5-train only if it has laid its tile."""


class MesabiLedger(FriscoLedger):
    def sell(self, id: str, entry: Entry) -> None:
        """Nobody may protect the price of the company that is operating."""
        super().sell(id, entry)
        if entry.actor == "player" and id == self.state.to_move:
            self.sales.insert(0, self.sales.pop())
            self.let_fall(1)


class MesabiSteps(Steps):
    def note(self, entry: Entry) -> None:
        super().note(entry)
        if entry.type == "choose" and entry.entity == self.state.to_move:
            is_token = FLAGS.get(entry.given("choice") or "") == "edge_token"
            self.reached = self.order.index("token" if is_token else "track")
            self.passes = 0

    def has_power(self, name: str) -> bool:
        return super().has_power(name) and name not in self.state.turn.powers

    def token(self, id: str) -> bool | None:
        state = self.state
        may_buy = not state.turn.token_placed and rights.is_on_sale(state, id, "edge_token")
        return super().token(id) or (may_buy and self.affords(id, state.title.flags["edge_token"].price))


class Mesabi1850(Frisco1870):
    ledger_type = MesabiLedger
    steps_type = MesabiSteps

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type in ("choose", "choose_ability") and (name := FLAGS.get(entry.given("choice") or "")):
            self._buy(state.acting(entry), name, entry)
            return True
        if entry.type == "lay_tile" and entry.actor == "company":
            home = state.title.company_facts(entry.entity).home
            hex = state.title.hex(entry.text("hex"))
            own = [token for token in state.tokens_of(entry.entity) if token.hex == hex == home]
            actions.lay_tile(state, entry)
            if own and state.lifted:  # a company's own lay leaves its home token where it is
                state.board = state.board.with_pieces([*state.board.tokens, state.lifted.pop()])
            return True
        return False

    def _buy(self, id: str, name: str, entry: Entry) -> None:
        """Half of the price goes to the company that owns the flag's private."""
        state = self.state
        flag = state.title.flags[name]
        self.ledger.charge(id, flag.price)
        self.ledger.pay(state.private_owner(flag.private or ""), (flag.price or 0) // 2)
        moves.improve(state, id, name, entry.private)
        actions.choose(state, entry)

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == "5" and CREDIT_MOBILIER in self.state.uses:
            self.state.close_private(CREDIT_MOBILIER)
