"""At every lay, token and purchase of the corpus, `after(move)` gives the snapshot that follows it."""

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from bestrun import Move
from hexgrid.board import Token
from hexgrid.placed import Lay
from tests.corpus.test_followed import beside_a_city, pieces, pieces_of
from tests.support.corpus import needs_corpus
from tests.support.followed import FOLDERS, boards_before, games
from tests.support.traces import GAMES, GENERATED
from titles.exports.loading import load_export
from titles.exports.stream import title_of
from titles.follow.follower import FollowedGame
from titles.follow.hypotheses import Closure, Purchase, supposing
from titles.model.position import Position
from titles.model.state import GameState
from titles.play import sheets
from titles.play.core import actions, depot
from titles.play.family1817.operating import BuyingTrains, PuttingBack
from titles.play.replay import Replay
from titles.rules import companies, destinations, moves, trains
from titles.rules.tokens import token_cost
from titles.rules.track import TrackRules
from titles.timeline import open_stream

pytestmark = needs_corpus


def pytest_generate_tests(metafunc):
    step = 1 if metafunc.config.getoption("--whole-corpus") else 9
    followed = [game for folder in FOLDERS for game in games(folder)]
    for name, paths in (("played", [*GAMES, *GENERATED]), ("followed", followed)):
        if name in metafunc.fixturenames:
            metafunc.parametrize(
                name, paths[::step] or [None], ids=lambda path: path and f"{path.parent.name}/{path.stem}"
            )


class Step(NamedTuple):
    action: int
    before: GameState
    move: Move
    after: GameState
    source: object
    """This is the entry of a followed game, or the whole states on either side in a played one."""
    questions: tuple = ()
    """The follower has a doubt whether each of these has happened."""


def board_facts(state):
    board = state.board
    found = {("phase", state.phase)} | {("closed", hex) for hex in board.closed}
    found |= {("tile", hex, tile.name, rotation) for hex, tile, rotation in board.lays}
    found |= {("marker", *marker) for marker in state.markers} | {("slots", *each) for each in board.slots}
    return Counter(found) + Counter(("token", owner, hex, city) for hex, city, owner in board.tokens)


def facts(state):
    """Return what is compared, as tuples that open with their kind, and then any company."""
    found = board_facts(state)
    found.update(("bank", card.id) for card in (*state.depot, *state.discards))
    for id, company in state.companies.items():
        found.update(("train", id, card.id, card.name, card.obsolete) for card in company.trains)
        found.update(("private", id, private) for private in company.privates)
        found.update(("flag", id, flag) for flag in company.flags)
    return found


def differences(ours, theirs):
    return set(ours - theirs) | set(theirs - ours)


def made_by(step):
    """Leave out a goal that the move meets, which has an action of its own. test_moves.py checks those."""
    made = step.before.copy()
    moves.make(made, step.move)
    return made


def lift_undecided_tokens(step, made):
    """A first tile with two cities takes the tokens up, until their owners choose."""
    hex = step.move.hex
    old = step.before.board.tiles.get(hex)
    is_first_tile = step.move.kind == "tile" and (not old.paths or old.tile.color == "white")
    if is_first_tile and len(made.board.tiles[hex].cities) > 1:
        lifted = [each for each in made.board.tokens if each.hex == hex]
        companies.remove_tokens(made, [each for each in lifted if each not in step.after.board.tokens])


def with_mover(state, mover):
    state.to_move = mover
    companies.start(state, mover)
    return state


# Played titles


def replayed_steps(path):
    export = load_export(path).export
    replay = Replay(export)
    for record in export.actions:
        for id, action, state in replay.play(record):
            if isinstance(action, actions.LayTile | actions.PlaceToken | actions.BuyTrain):
                step = state.steps[-1]
                if isinstance(step, PuttingBack) and isinstance(action, actions.PlaceToken):
                    continue  # it ends the lay that lifted it, and is no move
                mover = getattr(action, "company", None) or step.company
                if isinstance(action, actions.PlaceToken):
                    mover = getattr(step, "owner", mover)
                before = with_mover(sheets.shared_state(state), mover)
                after = sheets.shared_state(replay.state)
                yield Step(id, before, move_of(action, state, before), after, (state, replay.state))


def move_of(action, state, before):
    title = state.title
    match action:
        case actions.LayTile(hex, tile, rotation, private):
            cost = TrackRules(Position.of(before), private=private).cost(Lay(hex, title.tile(tile), rotation))
            return Move("tile", 0, cost, hex, tile, rotation, private=private)
        case actions.PlaceToken(hex, city):
            cost = token_cost(title, state.board, before.to_move) if state.tokens_of(before.to_move) else 0
            return Move("token", 0, cost, hex, city=city)
    name = action.version or depot.locate(state, action.train)[1].type
    return Move("train", 0, action.price, train=name, train_id=action.train)


def export_as_the_round_ends(step, made):
    """The move ended an operating round of the 1817 family, or a set of 18ESP, so a train was exported."""
    before, after = step.source
    if before.facts.family == "1817" and before.operating_round and after.round != before.round:
        moves.export_after_round(made)
    elif after.set_number > before.set_number:
        moves.export_train(made, trains.next_train(made).id)


def place_the_next_companys_home(step, made):
    """The turn ended, and the next company's home appeared."""
    id = step.after.to_move
    if id and id != step.before.to_move and step.after.tokens_of(id):
        companies.place_home(made, id)


def pay_for_a_destination(step, made):
    """The move joined the company to its destination, and a snapshot does not wait for the claim."""
    id = step.before.to_move
    if id == step.after.to_move and not step.after.turn.has_run and destinations.capital_is_due(made, id):
        destinations.arrive(made, id)


def cash_after_silent_payments(step, cash):
    """Return the mover's cash once all is paid that needs no action."""
    before, after = step.source
    id = step.before.to_move
    company = after.companies[id]
    if before.facts.family == "18ESP" and step.move.kind == "train":
        cash = max(cash, 0)  # the president makes up the price
    if is_yet_to_pay_interest(before, id) and not is_yet_to_pay_interest(after, id):
        haven = before.facts.haven
        is_in_haven = bool(haven) and after.has_token_on(id, haven.hex)
        cash += before.facts.loan * (company.loans - before.companies[id].loans)
        if is_in_haven and not company.loans:
            cash += haven.income
        else:
            owed = before.rate * (company.loans - is_in_haven) + 10 * ("P12" in company.privates)
            cash = max(cash - owed, 0)  # or the president pays it all
    if after.round != before.round and after.round.startswith(
        "OR"
    ):  # a new round brings the privates' income
        for private in map(before.title.privates.get, company.privates):
            cash += private.income + private.amount * (private.power in ("mail", "contract"))
    return cash


def is_yet_to_pay_interest(state, id):
    return any(isinstance(each, BuyingTrains) and each.company == id for each in state.steps)


def test_after_gives_the_replays_next_snapshot(played):
    steps = list(replayed_steps(played))
    assert steps
    for step in steps:
        made = made_by(step)
        for silent_change in (lift_undecided_tokens, export_as_the_round_ends, place_the_next_companys_home):
            silent_change(step, made)
        pay_for_a_destination(step, made)
        assert not differences(facts(made), facts(step.after)), (step.action, step.move)
        ours = made.companies.get(step.before.to_move)  # a minor may close itself by buying a 5-train
        if ours and ours.books.cash is not None:  # a company that is still being auctioned has no books
            theirs = step.after.companies[ours.id]
            cash = cash_after_silent_payments(step, ours.books.cash)
            assert (cash, ours.spare_tokens) == (theirs.books.cash, theirs.spare_tokens), (
                step.action,
                step.move,
            )


def runs_in(stream, export):
    return [run for record in export.actions for run in stream.play(record) if run.routes]


def test_the_follower_has_the_replays_board_at_every_run(played):
    export = load_export(played).export
    followed_runs = runs_in(FollowedGame(title_of(export, None), export), export)
    only_in_doubt = []
    for ours, theirs in zip(followed_runs, runs_in(open_stream(export), export), strict=True):
        state = ours.position.source
        board = board_facts(theirs.position.source)
        if board_facts(state) == board:
            assert (ours.round, outfit(ours.position)) == (theirs.round, outfit(theirs.position)), ours.action
        else:
            assert board in [board_facts(doubt.if_so) for doubt in state.doubts if doubt.if_so], ours.action
            only_in_doubt.append(ours)
    assert len({ours.round for ours in only_in_doubt}) <= 1  # the next round settles it


def outfit(position):
    state = position.source
    return sorted(card.name for card in position.owner.trains), position.owner.flags, state.flags, state.mines


# Followed titles


class Watched(FollowedGame):
    """It keeps the state on either side of each lay, token and purchase."""

    def __init__(self, export):
        super().__init__(title_of(export, None), export)
        self.steps = []
        for record in export.actions:
            self.record = record
            list(self.play(record))

    def _follow(self, entry, part):
        state = self._state
        if entry.type not in ("lay_tile", "place_token", "buy_train"):
            return super()._follow(entry, part)
        mover = (
            state.lifted[0].company if state.lifted and entry.type == "place_token" else state.behind(entry)
        )
        before = with_mover(state.plain_copy(), mover)
        move = self.move_in(entry)
        super()._follow(entry, part)
        questions = tuple(self._questions(None))
        return self.steps.append(Step(self.record["id"], before, move, state.plain_copy(), entry, questions))

    def move_in(self, entry):
        record = entry.record
        if entry.type == "lay_tile":
            tile = record["tile"].rpartition("-")[0]
            return Move(
                "tile", hex=record["hex"], tile=tile, rotation=record["rotation"], private=entry.private
            )
        if entry.type == "place_token":
            city = self._state.city_named(entry)
            return Move("token", hex=city.hex, city=city.city, private=entry.private)
        name = record.get("variant") or record["train"].rpartition("-")[0]
        name = name.rstrip("*")  # the site's mark of a warranty
        id = record["train"]
        if id == "L-0" and self._state.turn.first and not self._state.companies[entry.entity].trains:
            id = trains.next_train(self._state).id  # the site gives every minor's opening train this id
        return Move("train", 0, record["price"], train=name, private=entry.private, train_id=id)


def catch_up(step):
    """Make the silent changes before the move that only the move itself brings to light."""
    before, move, after = step.before, step.move, step.after
    if move.kind == "token" and not before.board.has_room(city := before.board.city(move.hex, move.city)):
        for id in before.board.holders(city):
            if id in before.companies and id not in after.companies:  # it had closed, and so left room
                companies.close(before, id)
            elif id is None and not before.companies[before.to_move].has_home:  # a home ousts a neutral token
                companies.remove_tokens(before, [Token(move.hex, move.city, None)])
    if move.kind == "train" and trains.is_in_depot(before, move.train_id):
        ahead = takewhile(lambda card: card.id != move.train_id, before.depot)
        for card in [card for card in ahead if not trains.is_in_depot(after, card.id)]:  # it had left unseen
            owner = trains.holder(after, card.id)
            names = [each.name for each in owner.trains if each.id == card.id] if owner else [None]
            moves.export_train(before, card.id, owner and owner.id, names[0])
    if (traded := step.source.record.get("exchange")) and traded != move.train_id:  # a trade-in comes first
        card = trains.take(before, traded)
        before.discards += (card,)


def is_no_move(step):
    """A `Move` cannot place a neutral token, nor replace one: minor 14's in 1822, or any in 18MT or 18EU.

    A destination token is a move of another kind, which test_moves.py checks.
    """
    if step.move.kind != "token":
        return False
    before = step.before
    family = before.title.following.family
    takes_over = family == "1822" and before.turn.has_run
    takes_over |= family == "18MT" and before.has_token_on(before.to_move, step.move.hex)
    takes_over |= family == "18EU" and not before.round.startswith("OR")
    return takes_over or step.source.record.get("token_type") in ("neutral", "destination")


def is_slot_of_a_chosen_home(fact, state):
    """In the 1822 family, the city that a minor chooses for its home keeps a second slot ever after."""
    is_of_family = (state.title.following.family or "").startswith("1822")
    return is_of_family and fact[:2] in (("slots", "M38"), ("slots", "AC21"))


def test_after_gives_the_followers_next_snapshot_and_the_sites_board(followed):
    steps = [step for step in Watched(load_export(followed).export).steps if not is_no_move(step)]
    assert steps
    for step, site in zip(steps, boards_before(followed, [step.action + 1 for step in steps]), strict=True):
        catch_up(step)
        made = made_by(step)
        lift_undecided_tokens(step, made)
        found = differences(facts(made), facts(step.after))
        unexplained = {fact for fact in found if not is_slot_of_a_chosen_home(fact, made)}
        assert not unexplained, (step.action, step.move)
        assert_is_the_sites(step, made, site)


def assert_is_the_sites(step, made, site):
    """The site's board is that after the whole action, with all that followed by itself."""
    if site["phase"] != made.phase:  # a company with no president has bought a train, as the follower asks
        made = supposing(made, [each for each in step.questions if isinstance(each, Purchase)][:1])
    suspected = {each.company.upper() for each in step.questions if isinstance(each, Closure)}
    position = Position.of(made, made.to_move or next(iter(made.companies)))  # the move may close its maker
    ours = pieces(position)
    theirs = pieces_of(site, made.title)
    has_round_ended = site["round"] != step.before.round
    extra = {piece for piece in ours - theirs if piece[-1] not in suspected} - beside_a_city(position)
    if has_round_ended and made.title.following.market and all(each[-1] != made.to_move for each in theirs):
        extra -= set(made.tokens_of(made.to_move))  # its price fell as its turn ended, and it closed
    missing = {piece for piece in theirs - ours if not came_by_itself(piece, step, made)}
    if has_round_ended and site["phase"] != made.phase:  # an export has begun a phase
        title = step.before.title
        assert title.following.family in ("1867", "18GB") or title.events["end of set"]
        extra -= {made.phase}
        missing -= {site["phase"]}
    assert (extra, missing) == (set(), set()), step.action
    if step.move.kind == "train":
        own = {each.split()[0] for each in site.get(f"trains {made.to_move}", ())}
        cards = position.owner.trains
        gone = [card for card in cards if card.id not in own]
        assert own <= {card.id for card in cards}, step.action
        assert all(has_rusted_unseen(card, made, site, has_round_ended) for card in gone), step.action


def has_rusted_unseen(card, made, site, has_round_ended):
    title = made.title
    by_event = any(card.type in event.rust for event in title.following.events)
    by_export = title.trains[card.type].rusts_on in title.trains_out_by(site["phase"])
    return has_round_ended and (by_event or by_export)


def came_by_itself(piece, step, made):
    """Tell whether it is the next company's home token, a destination token, or a lifted one put back."""
    if isinstance(piece, str) or len(piece) != 3 or piece[2] is None:
        return False
    hex, _, owner = piece
    id = made.title.company(owner)
    charter = made.title.company_facts(id)
    is_home = hex in (charter.home, charter.second_home) and not made.tokens_of(id)
    is_put_back = (
        hex == step.move.hex and step.before.has_token_on(id, hex) and not made.has_token_on(id, hex)
    )
    return is_home or is_put_back or hex == charter.destination
