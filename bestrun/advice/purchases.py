"""The trains that a company could buy, and all that buying one changes."""

from dataclasses import replace
from itertools import combinations

from routes import solver
from routes.clock import Clock
from titles.model.position import OwnedTrain, Position


def trains_on_sale(position: Position, notes: list[str]) -> list[tuple[str, int]]:
    """Each train that the bank would sell the company, with its price."""
    title, charter = position.title, position.charter
    if not charter.buys_trains:
        notes.append(f"Trains are never bought for {position.company}, so none is advised.")
        return []
    lasting, limit = _lasting(position), _limit(position)
    if limit is not None and len(_counted(position, lasting)) >= limit:
        notes.append(f"{position.company} is at its limit of {limit} trains, so none is advised.")
        return []
    names = position.on_sale or _likely_on_sale(position)
    if names and not position.on_sale:
        notes.append(
            "The position does not give `on_sale`, so this phase's trains and the next type are assumed."
        )
    if names:
        notes.append(
            "A train's gain counts the phase that it starts, and the trains that rust, are obsolete or "
            "are over the limit."
        )
    broad_only = charter.kind == "minor" and title.game is not None
    kinds = ((name, title.trains[name]) for name in names)
    return [
        (name, kind.price)
        for name, kind in kinds
        if kind.price and not (broad_only and kind.gauge == "narrow")
    ]


def _limit(position: Position) -> int | None:
    limit = position.title.phases[position.phase].train_limit_for(position.charter.kind)
    return None if limit is None else limit + position.charter.extra_trains


def _counted(position: Position, trains: list[OwnedTrain]) -> list[OwnedTrain]:
    """Those that count against the limit: all but the ones that the bank never sells."""
    kinds = position.title.trains
    return [owned for owned in trains if owned.train.name not in kinds or kinds[owned.train.name].price]


def _lasting(position: Position) -> list[OwnedTrain]:
    """The trains that outlive this turn's run, which comes before any purchase: all but the obsolete ones."""
    title, phases = position.title, list(position.title.phases)
    sold = {title.phases[phase].on for phase in phases[: phases.index(position.phase) + 1]} - {None}
    obsolete = {
        name
        for name, kind in title.trains.items()
        if title.trains[kind.version_of or name].obsolete_on in sold
    }
    return [owned for owned in position.trains if owned.train.name not in obsolete]


def _likely_on_sale(position: Position) -> list[str]:
    trains, phases = position.title.trains, position.title.phases
    reached = list(phases)[: list(phases).index(position.phase) + 1]
    in_order = [
        name for name, kind in trains.items() if kind.price and not (kind.version_of or kind.available_on)
    ]
    newest = max((in_order.index(on) for phase in reached if (on := phases[phase].on) in in_order), default=0)
    types = {
        *in_order[newest : newest + 2],
        *(name for name, kind in trains.items() if kind.available_on in reached),
    }
    return [name for name, kind in trains.items() if (kind.version_of or name) in types]


def after_buying(position: Position, train: str, clock: Clock = solver.NO_LIMIT) -> Position:
    """The first train of a type starts its phase, rusts others, and may close privates and remove markers."""
    title, name = position.title, position.title.train(train).name
    card = (title.trains[name].version_of or name) if name in title.trains else name
    rusting = {each for each, kind in title.trains.items() if _rusts_on(position, each) == card}
    bought = position.with_trains(
        [*(owned for owned in _lasting(position) if owned.train.name not in rusting), name]
    )
    phases = list(title.phases)
    started = [
        phase
        for phase in phases[phases.index(position.phase) + 1 :]
        if title.phases[phase].on in (card, name)
    ]
    if not started:
        return bought
    bought = bought.with_phase(started[0])
    for event in title.following.events if title.following else ():
        if event.on == "train" and event.train == card:
            bought = replace(
                bought,
                privates=bought.privates.intersection(event.keep)
                if event.close_privates
                else bought.privates,
                markers=tuple(
                    marker for marker in bought.markers if marker.marker not in event.remove_markers
                ),
                flags=bought.flags - {event.take_flag},
            )
    return _after_discards(bought, clock)


def _after_discards(position: Position, clock: Clock) -> Position:
    """A company over the new limit keeps the trains that earn most."""
    counted, limit = _counted(position, _lasting(position)), _limit(position)
    if limit is None or len(counted) <= limit:
        return position
    choices = []
    for discards in dict.fromkeys(combinations(counted, len(counted) - limit)):
        kept = list(position.trains)
        for train in discards:
            kept.remove(train)
        choices.append(position.with_trains(kept))
    return max(choices, key=lambda choice: solver.best_total(choice.problem(), clock=clock))


def _rusts_on(position: Position, name: str) -> str | None:
    """The two sides of a card rust together, unless each names its own train."""
    trains = position.title.trains
    return trains[name].rusts_on or trains[trains[name].version_of or name].rusts_on
