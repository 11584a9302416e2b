"""Follows 18ESP's draw, mountain passes and absorbed minors, and the trains that the bank does not sell."""

from titles.exports.entries import Entry
from titles.follow.hooks import Family
from titles.follow.state import FollowedState
from titles.model.draws import SiteRandom
from titles.model.state import Moment
from titles.rules import companies, draws, trains

TRAIN_PRIVATE = "P2"
FREE_TRAIN = "2-0"


class Espana(Family):
    entry_types = ("merge", "combined_trains")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        state.removed = draws.left_out(state, SiteRandom(state.seed or 0))
        self.free_train = trains.take(state, FREE_TRAIN)
        self.absorbed = ""
        self.last_set: int | None = None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "merge":
            self.absorbed = state.title.company(entry.text("corporation"))
        elif entry.type in ("choose", "choose_ability"):
            self._choose(state.acting(entry), entry.text("choice"))
        elif entry.type == "combined_trains":
            trains.combine(state, entry.text("base"), entry.text("additional_train_variant"))
        elif entry.type == "run_routes":
            trains.note_run(companies.start(state, entry.entity), entry.trains_run())
        # The site asks a guest for its home token, though there is only one place for it.
        return entry.type == "place_token" and entry.entity in state.board.holders(state.city_named(entry))

    def _choose(self, id: str, choice: str) -> None:
        state = self.state
        if choice in state.board.closed:
            state.board = state.board.with_pieces(closed=state.board.closed - {choice})
        elif choice in ("map", "charter"):
            companies.absorb(state, self.absorbed, id, replacing=choice == "map")
        elif state.private_owner(TRAIN_PRIVATE) == id:
            state.close_private(TRAIN_PRIVATE)
            if self.free_train.type not in trains.rusted_types(state):
                name = state.title.train(choice).name
                trains.give(state.companies[id], self.free_train._replace(name=name, resting=True))

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "train" and state.title.game and moment.train == f"{state.title.game.last_train}-1":
            self.last_set = state.stock_rounds + 1
        elif moment.on == "start of round":
            last_round = (self.last_set, state.title.phases[state.phase].operating_rounds)
            if (state.stock_rounds, state.rounds_in_set) == last_round:
                state.flags |= {"last_round"}
