"""The action that is 18ESP's alone by its very name."""

from dataclasses import dataclass

from titles.play.core.actions import Action


@dataclass(frozen=True)
class BuyTender(Action):
    from_bank: bool
