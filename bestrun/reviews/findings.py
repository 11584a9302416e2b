"""This is what a review finds about one run, as plain data."""

from typing import Any, NamedTuple

from bestrun.result import CheckedRun, Result


class ReviewedRun(NamedTuple):
    action: int
    round: str
    company: str
    player: str
    """This is the president's id; it is empty if that is not known."""
    played: int | None
    """This is the total that was paid or, in a followed game, what the routes earn; None if illegal."""
    best: Result
    """It has the best total."""
    run: CheckedRun | None
    """These are the played routes, priced afresh; None if they are not legal."""
    note: str | None
    """This says what is amiss, if the routes do not earn what the export records."""
    short: int = 0
    """This is the most that a run would add that gives up nothing."""
    better: Result | CheckedRun | None = None
    """This is that run, if it adds anything."""
    proven: bool = True
    doubts: tuple[str, ...] = ()
    losses: tuple[tuple[str, float], ...] = ()
    """This is, by player, what a full dividend on the revenue that it adds would have paid."""

    @property
    def shortfall(self) -> int:
        """This is the gap to the best total, whatever that run gives up."""
        return 0 if self.played is None else max(self.best.total - self.played, 0)

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"action": self.action, "company": self.company, "played": self.played}
        data |= {"best": self.best.total, "short": self.short, "doubts": list(self.doubts)}
        if not (self.proven and self.best.optimal):
            data |= {"optimal": False, "bound": self.best.bound}
        if self.note:
            data["note"] = self.note
        return data

    @property
    def remarks(self) -> list[str]:
        """These are the doubts or else the note, since in a followed game a doubt says what the note does."""
        if self.note and not self.doubts:
            return [f"{self.note}."]
        return list(self.doubts)
