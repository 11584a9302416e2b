"""Where the shared rules ask a family of titles for its own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from hexgrid.errors import BadInput
from titles.game_facts import GameFacts
from titles.play.actions import Action
from titles.play.state import State
from titles.position import Position
from titles.title import Title

if TYPE_CHECKING:
    from titles.play.track import Laid, TrackRules


@dataclass(frozen=True)
class Rulebook(ABC):
    stride: ClassVar[int] = 1
    """The spaces of the market in one move to the left or right."""

    @abstractmethod
    def set_up(self, s: State, seed: int) -> None:
        """Lay the game out, and schedule its first round."""

    @abstractmethod
    def train_left_bank(self, s: State, train_type: str, new_phase: bool) -> None:
        """What a train's sale or export sets off, besides its phase and the rusting."""

    @abstractmethod
    def track_rules(self, position: Position, earlier: tuple["Laid", ...] = ()) -> "TrackRules":
        """The tile lays open to the position's company, after those made `earlier` in its turn."""

    @abstractmethod
    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        """By how many spaces of the market a dividend moves the price."""

    def is_last_round(self, s: State) -> bool:
        """Whether runs are under the rules for the game's last operating round."""
        return False

    def automatic(self, s: State) -> Action | None:
        """An action that exports record, but that is no decision."""
        return None


def facts_of(title: Title) -> GameFacts:
    if title.game is None:
        raise BadInput(
            f"{title.name or 'this board'} has no rules layer; its routes and revenue are all that is known"
        )
    return title.game


def rulebook_of(title: Title) -> Rulebook:
    from titles.play.espana import Espana
    from titles.play.family1817 import Family1817

    return Espana() if facts_of(title).family == "18ESP" else Family1817()
