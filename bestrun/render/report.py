"""This module puts a run in words, for a player to read and copy onto the board."""

from collections.abc import Mapping, Sequence
from textwrap import wrap

from bestrun.render.text import columns
from routes.model.joining import joining_of
from routes.model.run import Call, Extra, PricedRoute, Run, StopKey
from titles.model.position import Position
from titles.rules.companies import paid_out
from titles.rules.income import income_of, total_of
from titles.rules.treasury import paid_in_whole_sums, treasury_rules

KIND_NAMES = {"offboard": "off-board", "pass": "mountain pass"}


def run_lines(
    position: Position, run: Run, goals: Sequence[str], fixed: Sequence[int], idle: Mapping[int, str]
) -> list[str]:
    """Return the report, short of its verdict. `goals` are those that the run meets."""
    rows = [heading(position), ""]
    notes, joints = _joints(position, run)
    for route in run.routes:
        rows += _route(position, route, route.train in fixed, notes)
    if joints:
        rows += [*joints, ""]
    if idle:
        rows += [*idle_lines(position, idle), ""]
    return rows + totals(position, run, goals)


def _joints(position: Position, run: Run) -> tuple[dict[tuple[int, StopKey], str], list[str]]:
    """Return the notes on a joined run's stops, by train and stop, and the sentences that explain it."""
    problem = position.problem()
    if not (joining := joining_of(problem)):
        return {}, []
    from bestrun.render.joints import Joints  # few titles need it

    joints = Joints(
        problem, joining, run, [train_name(position, train) for train in range(len(problem.trains))]
    )
    return joints.notes(), list(joints.sentences())


def idle_lines(position: Position, idle: Mapping[int, str]) -> list[str]:
    return [f"{train_name(position, train)} stays idle: {why}." for train, why in idle.items()]


def heading(position: Position) -> str:
    title = position.title
    where = f"{title.full_name}, phase {position.phase}: " if title.name else ""
    trains = f"trains {', '.join(position.train_names)}" if position.trains else "no trains"
    flags = [flag for name, flag in title.flags.items() if name in position.flags]
    owned = [flag.phrase for flag in flags if flag.of == "company"]
    setting = [flag.phrase for flag in flags if flag.of == "game"]
    return ", ".join([f"{where}{position.company} with {' and '.join([trains, *owned])}", *setting])


def train_name(position: Position, train: int) -> str:
    names = position.train_names
    copy = f" no. {names[: train + 1].count(names[train])}" if names.count(names[train]) > 1 else ""
    return f"{names[train]}-train{copy}"


def earnings(position: Position, revenue: int, subsidy: int) -> str:
    money = position.title.money
    return money(revenue) + (f" + {money(subsidy)} subsidy" if subsidy else "")


def has_subsidy(position: Position, run: Run) -> bool:
    return run.subsidy > 0 or position.title.has_subsidy


def route_heading(position: Position, route: PricedRoute, fixed: bool = False) -> str:
    name = train_name(position, route.train)
    if route.runs_as:
        name += f" run as {route.runs_as}"
    if route.improved:
        name += f" with the {' and the '.join(route.improvements)}"
    if fixed:
        name += " (fixed)"
    return f"{name}: {earnings(position, route.revenue, route.subsidy)}"


def call_earnings(call: Call) -> str:
    return str(call.revenue + call.subsidy) if call.paid else "(skipped)"


def route_line(position: Position, route: PricedRoute) -> str:
    places = position.board.map.hexes
    calls = [f"{places[call.hex].name or call.hex} {call_earnings(call)}" for call in route.calls]
    bonuses = [f"; {name} {amount:+}" for _, name, _, amount, _ in bonus_rows(route.bonuses)]
    return " – ".join(calls) + "".join(bonuses)  # noqa: RUF001


def _route(
    position: Position, route: PricedRoute, fixed: bool, notes: Mapping[tuple[int, StopKey], str]
) -> list[str]:
    rows = [_call(position, call, notes.get((route.train, call[:2]))) for call in route.calls]
    rows += bonus_rows(route.bonuses)
    hexes = [route.calls[0].hex, *(hex for leg in route.legs for hex in leg[1:])]
    track = wrap(" ".join(hexes), 100, initial_indent="  track: ", subsequent_indent=" " * 9)
    if position.source.round:  # the site has no box to paste a run into
        clicks = ", ".join(_click(position, call) for call in route.calls)
        track += wrap(clicks, 100, initial_indent="  click: ", subsequent_indent=" " * 9)
    return [route_heading(position, route, fixed), *columns(rows, "<<<><", "  "), *track, ""]


def _click(position: Position, call: Call) -> str:
    """Name a stop so that it can be found on the map. Of several on a hex, say where its track leads."""
    stops = position.board.tiles[call.hex].places
    towards = [hop.next_hex for hop in stops[call.stop].exits if hop.next_hex]
    if len(stops) == 1:
        return call.hex
    kind = KIND_NAMES.get(call.kind, call.kind)
    return f"{call.hex} (the {kind} towards {towards[0]})" if towards else f"{call.hex} (the inner {kind})"


def _call(position: Position, call: Call, note: str | None) -> tuple[object, ...]:
    place = position.board.map.hexes[call.hex].name
    kind = KIND_NAMES.get(call.kind, call.kind)
    if note or not call.paid:
        return call.hex, place, kind, "-", note or "skipped"
    return call.hex, place, kind, *_amount(call.revenue, call.subsidy)


def bonus_rows(bonuses: tuple[Extra, ...]) -> list[tuple[object, ...]]:
    """Return one row for each kind of bonus."""
    rows: list[tuple[object, ...]] = []
    for name in dict.fromkeys(bonus.name for bonus in bonuses):
        earned = [bonus for bonus in bonuses if bonus.name == name]
        amount, note = _amount(sum(bonus.revenue for bonus in earned), sum(bonus.subsidy for bonus in earned))
        hexes = ", ".join(hex for bonus in earned for hex in bonus.hexes)
        sign, kind = ("-", "loss") if amount < 0 else ("+", "bonus")
        rows.append((sign, name, kind, amount, f"{note} ({hexes})".strip() if hexes else note))
    return rows


def _amount(revenue: int, subsidy: int) -> tuple[int, str]:
    if revenue and subsidy:
        return revenue, f"and {subsidy} subsidy"
    return (subsidy, "subsidy") if subsidy else (revenue, "")


def totals(position: Position, run: Run, goals: Sequence[str]) -> list[str]:
    money = position.title.money
    sums = f"Revenue {money(run.revenue)}"
    if has_subsidy(position, run):
        sums += f", subsidy {money(run.subsidy)} to the treasury, total {money(run.total)}"
    rows = [f"{sums}."]
    income = income_of(position, bool(run.routes))
    for name, amount in income:
        if amount is None:
            rows.append(f"Income from the {name} is not known, and is left out of the dividend.")
        else:
            rows.append(f"Income from the {name}: {money(amount)}, which is in the dividend too.")
    rows.append(_dividend(position, run.revenue + total_of(income)))
    if position.open_goals:
        rows.append(f"Goals that this run reaches: {_goal_names(position, goals) or 'none'}.")
    return rows


def _goal_names(position: Position, goals: Sequence[str]) -> str:
    return " and ".join(position.goals[goal].name for goal in goals)


def per_share(position: Position, revenue: int) -> dict[int, float]:
    """Return what a full dividend pays a share, by each number of shares that the company may have."""
    paid = paid_out(position.company_facts, revenue)
    known = position.owner.books.shares or position.company_facts.shares
    sizes = [known] if known else position.title.shares
    if treasury_rules(position.source).rounds_down:
        return {size: paid_in_whole_sums(paid, "payout", size) // size for size in sizes}
    return {size: paid // size if paid % size == 0 else round(paid / size, 2) for size in sizes}


def _dividend(position: Position, revenue: int) -> str:
    definition = position.company_facts
    money = position.title.money
    paid = paid_out(definition, revenue)
    if definition.payout == 0:
        return f"{position.company} pays no dividend."
    if definition.shares == 1:
        return f"A dividend pays the owner {money(paid)}."
    each = [f"{money(amount)} with {size} shares" for size, amount in per_share(position, revenue).items()]
    return f"Dividend per share: {', '.join(each)}."


def choice_phrase(position: Position, run: Run, goals: Sequence[str]) -> str:
    words = position.title.money(run.revenue)
    if position.title.has_subsidy:
        words += f" with {position.title.money(run.subsidy) if run.subsidy else 'no'} subsidy"
    if goals:
        words += f", reaching {_goal_names(position, goals)}"
    return words
