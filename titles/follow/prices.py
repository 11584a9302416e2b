"""Moves the share prices of a followed game.

Where prices are not known they are still moved, by every fall that the log allows and only the rises that it
proves, which tells who may have closed.
"""

from titles.follow.accounts import Accounts
from titles.follow.hypotheses import Closure
from titles.rules import companies, market
from titles.rules.market import Space


class Prices(Accounts):
    """These are the accounts, with the rules that move a price."""

    def put(self, id: str, space: Space) -> None:
        """Move the price. A company that arrives goes behind those already there, or closes."""
        account = self.account(id)
        if space != account.space:
            self.arrivals += 1
            account.space = space
            account.arrival = self.arrivals
        if self.market.flags and (company := self.state.companies.get(id)):
            earned = [flag for zone, flag in self.market.flags.items() if self.grid.is_in(space, zone)]
            company.flags = company.flags.difference(self.market.flags.values()).union(earned)
        if self.knows_prices and self.grid.closes(space):
            companies.close(self.state, id)

    def move(self, id: str, way: str, steps: int = 1) -> None:
        """Move the price "up", "down", "left" or "right", if the company has one."""
        grid = self.grid
        if not (space := self.account(id).space) or self.state.phase in self.market.frozen_in:
            return
        if self.market.to_the_ends and way in ("left", "right"):
            way = "down" if way == "left" else "up"
            steps *= grid.stride
        for _ in range(min(steps, len(grid.prices))):
            to = space
            if way == "right":
                to = self._right(id, space)
            elif not grid.closes(space):
                to = {"up": grid.up, "down": grid.down, "left": grid.left}[way](space)
            if not self._is_shut(to):
                space = to
        self.put(id, space)

    def _is_shut(self, space: Space) -> bool:
        zones = self.market.shut_until.items()
        return any(
            self.grid.is_in(space, zone) and not self.state.has_reached(phase) for zone, phase in zones
        )

    def _right(self, id: str, space: Space) -> Space:
        grid = self.grid
        ledge = None if grid.is_in(space, self.market.ledge) else self.market.ledge
        is_at_ceiling = grid.is_in(space, self.market.ceilings.get(self.state.kind(id)))
        return grid.right(space, lambda to: is_at_ceiling or grid.is_in(to, ledge) or self._is_shut(to))

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        steps = market.sale_steps(self.market, seller, percent // max(self.account(id).share, 10))
        if not steps:
            return
        self.move(id, "down", steps - 1)
        space = self.account(id).space
        ledge = self.market.ledge
        if space and (self.grid.is_in(space, ledge) or not self.grid.is_in(self.grid.down(space), ledge)):
            self.move(id, "down")

    def watch(self, id: str) -> None:
        """Put the company in doubt if its price may have closed it, and go on as if it had not."""
        while (space := self.account(id).space) and self.grid.closes(space):
            self.state.note_possible_closure(Closure(id))
            self.move(id, "right")
            if self.account(id).space == space:
                break

    @property
    def may_miss_closures(self) -> bool:
        return self.grid.can_close and not self.knows_prices
