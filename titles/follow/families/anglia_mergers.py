"""1862's mergers, and its refinancing, which is a merger of one company. Both halve every holding."""

from dataclasses import dataclass, field

from titles.follow.families.anglia_books import ORDINARY, PRESIDENCY, AngliaLedger
from titles.rules import companies, tokens
from titles.rules.shares import TREASURY


@dataclass
class Merger:
    ledger: AngliaLedger
    ids: tuple[str, ...]
    """The company whose turn it is comes first."""
    survivor: str = ""
    """This is empty until it is chosen."""
    answers: dict[str, bool] = field(default_factory=dict)
    """Each of these holders has chosen whether to pay for the other half of an odd share."""

    def carry_out(self) -> list[str]:
        """Return the holders who were owed a choice, and have made none. They are taken to have sold."""
        ledger = self.ledger
        other = next((id for id in self.ids if id != self.survivor), None)
        if other:
            self._set_price()
            ledger.pay(self.survivor, ledger.cash(other))
        silent = self._halve()
        if other:
            self._take_over(other)
        else:
            ledger.pay(self.survivor, 10 * (ledger.account(self.survivor).par or 0))
        return silent

    def _set_price(self) -> None:
        """Give the survivor the lower price and half the higher. That of a trainless company counts half."""
        ledger = self.ledger
        owners = ledger.state.companies
        prices = [(ledger.price(id) or 0) // (1 if owners[id].trains else 2) for id in self.ids]
        space = ledger.grid.highest(min(prices) + max(prices) // 2)
        if ledger.knows_prices:
            ledger.account(self.survivor).space = None  # so that it goes behind any at its new price
            ledger.set_par(self.survivor, ledger.grid.up(space) if ledger.grid.closes(space) else space)

    def _holdings(self) -> dict[str, int]:
        """Count each holder's shares, round the table from the acting president, and the treasuries' last."""
        accounts = list(map(self.ledger.account, self.ids))
        seats = self.ledger.seats
        first = seats.index(accounts[0].president) if accounts[0].president in seats else 0
        holders = (*seats[first:], *seats[:first], TREASURY)
        return {holder: sum([each.held(holder) for each in accounts]) // 10 for holder in holders}

    def _halve(self) -> list[str]:
        """Give each holder one of the survivor's shares for two, while they last. The bank buys the rest."""
        ledger = self.ledger
        held = self._holdings()
        presidents = {id: ledger.account(id).president for id in self.ids}
        in_pool = 10 * len(self.ids) - sum(held.values()) - PRESIDENCY * [*presidents.values()].count(None)
        left = ORDINARY
        kept: dict[str, int] = {}
        silent = []
        for holder, count in held.items():
            whole, option = divmod(count, 2)
            is_stuck = holder in presidents.values() and max(whole, in_pool) < PRESIDENCY
            if is_stuck:  # the pool cannot change the president's certificate, which is then the option
                whole = 0
                option = PRESIDENCY
            if is_stuck or (holder == presidents[self.survivor] and whole >= PRESIDENCY):
                left += PRESIDENCY
            kept[holder] = min(whole, left)
            if option and whole + option <= left:
                kept[holder] += option * self.answers.get(holder, False)
                silent += [] if holder in self.answers else [holder]
            left -= kept[holder]
            in_pool += count - kept[holder]
        price = ledger.price(self.survivor)
        if TREASURY in silent and (ledger.cash(self.survivor) or 0) < (price or 0) // 2:
            silent.remove(TREASURY)
        if halves_sold := held[TREASURY] - 2 * kept[TREASURY]:
            ledger.pay(self.survivor, price and int(halves_sold * price / 2))
        ledger.deal(self.survivor, kept)
        return silent

    def _take_over(self, other: str) -> None:
        """Pass on the trains, the permits and the tokens. The survivor keeps only one link to London."""
        state = self.ledger.state
        survivor = state.companies[self.survivor]
        rules = tokens.token_rules(state.title)
        spare = sum(map(self.ledger.spare_tokens, self.ids))
        if any(state.has_token_on(survivor.id, hex) for hex in rules.links):
            links = [token for token in state.tokens_of(other) if token.hex in rules.links]
            companies.remove_tokens(state, links)
        survivor.flags |= state.companies[other].flags & state.title.permits
        companies.take_over(state, other, survivor.id)
        count = min(len(state.tokens_of(survivor.id)) + spare, rules.most)
        account = self.ledger.account(survivor.id)
        account.extra_tokens = max(account.extra_tokens, count)
