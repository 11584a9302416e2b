"""The minors that the 1822 family has yet to auction."""

from titles.follow.ledger import Ledger

BOX = 4


class MinorStack:
    def __init__(self, ledger: Ledger, first: str | None, last: str | None) -> None:
        minors = [id for id in ledger.title.companies if ledger.kind(id) == "minor"]
        shuffled = ledger.random.shuffled(sorted(minors, key=lambda id: (len(id), id)))
        self.minors = sorted(shuffled, key=lambda id: -1 if id == first else 1 if id == last else 0)
        self.box: list[str] = []
        """Those on offer in the next stock round."""

    def fill_box(self) -> None:
        self.box = self.minors[:BOX]

    def remove(self, minor: str) -> None:
        self.minors = [each for each in self.minors if each != minor]
        self.box = [each for each in self.box if each != minor]

    def move(self, minor: str, to_the_top: bool) -> None:
        if minor in self.minors:
            self.remove(minor)
            self.minors.insert(len(self.box) if to_the_top else len(self.minors), minor)
