"""What the bank sells, who may own it, and what a new train does to the phase and to older trains."""

from collections import Counter
from collections.abc import Callable, Collection

from routes.model.problem import TRAINS
from titles.formats import values
from titles.model.state import CompanyState, GameState, Moment, TrainCard
from titles.model.state_reader import new_card
from titles.model.title import Title, combined_train
from titles.rules import treasury

# The bank


def full_depot(title: Title, players: int, options: Collection[str] = ()) -> tuple[TrainCard, ...]:
    """Return the bank's trains as a game begins: those sold in order, and then those sold beside them."""
    cards = []
    for name, kind in sorted(title.trains.items(), key=lambda entry: bool(entry[1].available_on)):
        if kind.price is not None and not kind.version_of:
            count = kind.count_by_players.get(str(players), kind.count)
            if count is not None:
                count += sum(option in options for option in kind.extra_with)
            copies = range(kind.reserved, kind.reserved + 1 if count is None else count)
            cards += [TrainCard(f"{name}-{copy}", name, name) for copy in copies]
    return tuple(cards)


def next_train(state: GameState) -> TrainCard | None:
    if state.depot and not state.title.trains[state.depot[0].type].available_on:
        return state.depot[0]
    return None


def on_sale(state: GameState) -> list[TrainCard]:
    """Return the bank's next train, any sold beside it, and of each type the one that was discarded first."""
    kinds = state.title.trains
    if state.depot is None:
        names = state.on_sale or _likely_on_sale(state)
        return [TrainCard("", kinds[name].version_of or name, name) for name in names]
    new: dict[str, TrainCard] = {}
    for card in reversed(state.depot):
        if not (phase := kinds[card.type].available_on):
            break
        if state.has_reached(phase):
            new[card.type] = card
    discards: dict[str, TrainCard] = {}
    for card in state.discards:
        if kinds[card.type].price is not None:
            discards.setdefault(card.type, card)
    return [*filter(None, [next_train(state)]), *new.values(), *discards.values()]


def coming(state: GameState) -> TrainCard | None:
    """Return the next train to leave the bank. Where its stock is not known, that is the dearest on sale.

    Of two at one price, it is the later.
    """
    if state.depot is not None:
        return next_train(state) or next(iter(state.depot), None)
    cards = [card for card in on_sale(state) if card.name == card.type] or on_sale(state)
    return max(cards[::-1], key=lambda card: state.title.trains[card.name].price or 0, default=None)


def _likely_on_sale(state: GameState) -> list[str]:
    """Return this phase's type and the next, and those sold beside them, in all their versions."""
    title = state.title
    types = list(dict.fromkeys(card.type for card in full_depot(title, 0)))
    in_order = [type for type in types if not title.trains[type].available_on]
    out = title.trains_out_by(state.phase)
    newest = max([number for number, type in enumerate(in_order) if type in out], default=0)
    phases = {type: title.trains[type].available_on for type in types}
    beside = [type for type, phase in phases.items() if phase and state.has_reached(phase)]
    return [name for type in (*in_order[newest : newest + 2], *beside) for name in title.train_versions[type]]


def price_for(state: GameState, company: str, price: int) -> int:
    """Return what the company pays the bank for a train of that price."""
    discount = state.title.company_facts(company).train_discount
    if discount and (discount.token_at is None or state.has_token_on(company, discount.token_at)):
        return price * (100 - discount.percent) // 100
    return price


def count_sold(state: GameState, types: Collection[str]) -> int:
    """Return how many trains of these types have left the bank, or 0 if its stock is not known."""
    if state.depot is None:
        return 0
    count = 0
    for type in types:
        left = [card for card in state.depot if card.type == type]
        kind = state.title.trains[type]
        if (copies := kind.count_by_players.get(str(state.player_count), kind.count)) is not None:
            count += copies - len(left)
        elif left:
            count += _copy_number(left[0].id)
    return count


def is_in_depot(state: GameState, train: str) -> bool:
    return _place_in_depot(state, train) is not None


def _place_in_depot(state: GameState, train: str) -> int | None:
    type, _, copy = train.rpartition("-")
    for place, card in enumerate(state.depot or ()):
        if card.id == train:
            return place
        if card.type == type and _is_unlimited(state, type) and copy.isdecimal():
            return place if int(copy) > _copy_number(card.id) else None
    return None


def _is_unlimited(state: GameState, type: str) -> bool:
    kind = state.title.trains[type]
    return kind.count_by_players.get(str(state.player_count), kind.count) is None


def _copy_number(train: str) -> int:
    return int(train.rpartition("-")[2])


def first_phase(title: Title, name: str) -> str | None:
    """Return the phase that brings the train, if the bank sells it and the title names one."""
    kind = title.trains.get(name)
    if kind is None or kind.price is None:
        return None
    started = (id for id, phase in title.phases.items() if phase.on == (kind.version_of or name))
    return next(started, kind.available_on)


def rusted_types(state: GameState) -> list[str]:
    out = state.title.trains_out_by(state.phase)
    return [name for name in state.title.trains if state.title.rusts_on(name) in out]


# A company's trains


def holder(state: GameState, train: str) -> CompanyState | None:
    for company in state.companies.values():
        for card in company.trains:
            if card.id == train:
                return company
    return None


def counted(state: GameState, company: CompanyState) -> list[TrainCard]:
    """Return the trains that count against the limit, which those that the bank never sells do not."""
    kinds = state.title.trains
    cards = [card for card in company.trains if card.type not in kinds or kinds[card.type].price]
    cards = [card for card in cards if card.type not in kinds or not kinds[card.type].outside_limit]
    return cards if state.title.obsolete_trains_count else [card for card in cards if not card.obsolete]


def limit(state: GameState, company: str) -> int:
    charter = state.title.company_facts(company)
    owner = state.companies.get(company) or CompanyState(id=company)
    usual = state.title.phases[state.phase].train_limit_for(
        charter.kind, owner.books.shares or charter.shares
    )
    return TRAINS.maximum if usual is None else usual + charter.extra_trains + owner.extra_trains


def room(state: GameState, company: CompanyState) -> int:
    """Return how many more trains the company may own, which is negative if it must discard."""
    left = limit(state, company.id) - len(counted(state, company))
    return max(left, 0) if state.title.keeps_excess_trains else left


def has_room_for(state: GameState, company: CompanyState, name: str) -> bool:
    kind = state.title.trains[name]
    if (kind.outside_limit or kind.one_each or kind.stops == 0) and any(
        card.name == name for card in company.trains
    ):
        return False  # one Pullman is all that a company may buy
    if most := state.title.phases[state.phase].limit_by_permit:
        owned = [state.title.trains.get(card.name) for card in counted(state, company)]
        if sum([each.permit == kind.permit for each in owned if each]) >= most:
            return False
    if kind.needs_train and not company.trains:
        return False
    return kind.outside_limit or room(state, company) > 0


def may_own(state: GameState, company: str, name: str) -> bool:
    return state.kind(company) not in state.title.trains[name].not_for


def is_opening(state: GameState, company: CompanyState, name: str) -> bool:
    """Say whether buying that train would open the company's first turn, and so come before its run."""
    turn = state.turn
    kind = state.title.trains.get(name)
    is_start = turn.first and not (company.trains or turn.has_run or turn.token_placed)
    if turn.laid and state.title.company_facts(company.id).home:  # a chosen home counts as a lay
        return False
    return is_start and kind is not None and state.kind(company.id) in kind.opening_for


def president_helps(state: GameState, company: CompanyState) -> bool:
    """Say whether the president makes up the price of a train that the company cannot pay for."""
    title = state.title
    if title.game:
        return not (title.game.loans or counted(state, company))
    rules = treasury.treasury_rules(state)
    if state.kind(company.id) in rules.never_forced:
        return False
    borrows = rules.most_loans and not rules.loans_for_tiles
    return not borrows and (rules.president_may_help or not counted(state, company))


def finish_run(state: GameState, company: CompanyState) -> None:
    """Take away what lasts only to the company's next run: a warranty, obsolete trains, and some flags."""
    _keep_only(state, company, after_run(company.trains))
    company.flags = frozenset([flag for flag in company.flags if state.title.flags[flag].lasts == "for good"])


def after_run(cards: tuple[TrainCard, ...]) -> tuple[TrainCard, ...]:
    """Return the trains that outlast this turn's run, each with a warranty less."""
    used = [card._replace(warranties=card.warranties - 1) if card.warranties else card for card in cards]
    return tuple([card for card in used if card.warranties or not card.obsolete])


def _keep_only(state: GameState, company: CompanyState, kept: tuple[TrainCard, ...]) -> None:
    """Leave the company these trains, and pay what its privates give for scrapping the others."""
    if company.privates and len(kept) < len(company.trains):
        scrapped = Counter(card.type for card in company.trains) - Counter(card.type for card in kept)
        for private in company.privates:
            salvage = state.title.privates[private].salvage
            treasury.pay(state, company.id, sum(salvage.get(type, 0) for type in scrapped.elements()))
    company.trains = kept


def pay_royalty(state: GameState, type: str) -> None:
    """Pay a private's royalty on a type of train that has moved, unless it has been paid before."""
    for name, private in state.title.royalty_privates.items():
        owner = state.private_owner(name)
        if owner and type in private.royalties and type not in state.royalties_paid:
            treasury.pay(state, owner, private.royalties[type])
            state.royalties_paid |= {type}


def note_run(company: CompanyState, run: Collection[str]) -> None:
    """Record that the trains with those ids have made their first run."""
    cards = [card._replace(first_run=False) if card.id in run else card for card in company.trains]
    company.trains = tuple(cards)


def combine(state: GameState, train: str, added: str) -> None:
    """Join a train of the version `added` to the company's train with that id."""

    def joined(card: TrainCard) -> TrainCard:
        one = state.title.train(card.name)
        other = state.title.train(added)
        name = combined_train(one.stops + other.stops, one.small_stops + other.small_stops).name
        return card._replace(name=name, base=card.name)

    _change_all(state, lambda cards: tuple(joined(card) if card.id == train else card for card in cards))


def end_rest(company: CompanyState) -> None:
    if any(card.resting for card in company.trains):
        company.trains = tuple([card._replace(resting=False) for card in company.trains])


# A train changes hands


def take(state: GameState, train: str) -> TrainCard:
    """Take the train with that id from wherever it is. One that is nowhere comes as new."""
    if company := holder(state, train):
        card = next(card for card in company.trains if card.id == train)
        company.trains = tuple(each for each in company.trains if each is not card)
        return card
    for card in state.discards:
        if card.id == train:
            state.discards = tuple(each for each in state.discards if each is not card)
            return card
    card = new_card(state.title, train)
    if state.depot and (place := _place_in_depot(state, train)) is not None:
        following = [card._replace(id=f"{card.type}-{_copy_number(train) + 1}")]
        left = following if _is_unlimited(state, card.type) else []
        state.depot = (*state.depot[:place], *left, *state.depot[place + 1 :])
    elif (kind := state.title.trains.get(card.type)) and kind.reserved:
        card = card._replace(obsolete=kind.obsolete_on in state.title.trains_out_by(state.phase))
    return card._replace(first_run=card.type in state.title.first_run_trains)


def give(company: CompanyState, card: TrainCard) -> None:
    company.trains += (card,)
    TRAINS.check(len(company.trains))


def sell(state: GameState, buyer: CompanyState | None, train: str, name: str | None) -> Moment | None:
    """Move a train to its buyer or, with none, out of the game. Return the moment, if it left the bank.

    `train` is its id, or is empty if that is not known. `name` is the version that is bought.
    """
    is_trade = bool(train and holder(state, train))
    if train:
        is_first = is_in_depot(state, f"{train.rpartition('-')[0]}-0")
        card = take(state, train)
    else:
        type = state.title.trains[values.choose("train", name, state.title.trains)].version_of or name
        card = TrainCard("", str(type), str(name))
        is_first = state.title.trains_out_by(state.phase).isdisjoint((card.type, card.name))
    if name and not is_trade:
        versions = state.title.train_versions[card.type]
        card = card._replace(name=values.choose(f"version of a {card.type}-train", name, versions))
    if not is_trade and card.type in state.title.trains:
        card = card._replace(warranties=state.title.trains[card.type].warranties)
    if buyer:
        give(buyer, card)
    pay_royalty(state, card.type)
    if is_trade:
        discard_strays(state)
        return None
    if is_first:
        for rusted, kind in state.title.trains.items():
            if kind.rusts_on == card.type:
                pay_royalty(state, rusted)
    if not name and not buyer:
        rust_by(state, state.title.train_versions.get(card.type, ()))
    introduce(state, card)
    return Moment(
        "train",
        buyer.id if buyer else None,
        train=card.id or f"{card.type}-{not is_first:d}",
        number=is_first,
    )


def introduce(state: GameState, card: TrainCard) -> None:
    """Start the train's phase, and rust or make obsolete the trains that it ends."""
    for name, phase in state.title.phases.items():
        if phase.on in (card.type, card.name):
            start_phase(state, name)
    if any(card.type in (kind.rusts_on, kind.obsolete_on) for kind in state.title.trains.values()):
        for company in state.companies.values():
            _keep_only(state, company, aged(state.title, company.trains, card.type))
        discards = aged(state.title, state.discards, card.type)
        state.discards = tuple(each for each in discards if not each.obsolete)
    rust_by(state, [card.name])
    discard_strays(state)


def rust_by(state: GameState, versions: Collection[str]) -> None:
    """Rust the trains that these versions do, where rust goes by the version and not by the card."""
    kinds = state.title.trains.items()
    if names := [name for name, kind in kinds if any(each in versions for each in kind.rusted_by)]:
        rust(state, names)


def may_have_rusted(state: GameState, name: str) -> bool:
    """Say whether a card that has come out has a version that rusts this one."""
    title = state.title
    cards = map(title.train_type, title.trains[name].rusted_by)
    return not title.trains_out_by(state.phase).isdisjoint(cards)


def discard_strays(state: GameState) -> None:
    """Discard each train that needs another, if it is alone or its owner is over the limit."""
    needy = [name for name, kind in state.title.trains.items() if kind.needs_train]
    if not needy:
        return
    for company in state.companies.values():
        strays = tuple([card for card in company.trains if card.name in needy])
        if strays and (strays == company.trains or room(state, company) < 0):
            company.trains = tuple([card for card in company.trains if card not in strays])
            state.discards += tuple([card for card in strays if card.id])


def aged(title: Title, cards: tuple[TrainCard, ...], newcomer: str) -> tuple[TrainCard, ...]:
    """Return the cards as a train of that type leaves them."""
    kept = []
    for card in cards:
        kind = title.trains.get(card.type)
        if not kind:
            kept.append(card)
        elif (title.rusts_on(card.name) or kind.rusts_on) != newcomer:
            kept.append(card._replace(obsolete=True) if kind.obsolete_on == newcomer else card)
        elif card.warranties:
            kept.append(card._replace(obsolete=True))
    return tuple(kept)


def rust(state: GameState, names: Collection[str]) -> None:
    _change_all(state, lambda cards: tuple(card for card in cards if card.name not in names))


def _change_all(state: GameState, change: Callable[[tuple[TrainCard, ...]], tuple[TrainCard, ...]]) -> None:
    state.discards = change(state.discards)
    for company in state.companies.values():
        company.trains = change(company.trains)


def start_phase(state: GameState, phase: str) -> None:
    if not state.has_reached(phase):
        state.phase = phase
        state.on_sale = ()
