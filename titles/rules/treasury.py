"""These rules say how money comes to a company and leaves it. A treasury that is not known stays so."""

from titles.model.state import GameState


def pay(state: GameState, id: str | None, amount: int | None) -> None:
    """Add to the company's treasury, or take from it. An amount of None leaves the treasury unknown."""
    if (company := state.companies.get(id or "")) and company.books.cash is not None:
        company.books = company.books._replace(cash=None if amount is None else company.books.cash + amount)


def paid_out(revenue: int, how: str, shares: int) -> int:
    """Return what goes to the shareholders. The half that is kept is rounded down to a sum for each share."""
    if how == "half":
        return revenue - revenue // 2 // shares * shares
    return revenue if how == "payout" else 0


def part_of(paid: int, percent: int) -> int:
    """Return a holder's part of a dividend, which is rounded up."""
    return -(-paid * percent // 100)
