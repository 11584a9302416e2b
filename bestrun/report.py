"""A run in words, for a player to read and copy onto the board."""

from textwrap import wrap

from bestrun.result import CheckedRun, PlacedRun, Result
from bestrun.text import columns, lines
from routes.run import Call, Extra, PricedRoute
from titles.position import Position

KIND_NAMES = {"offboard": "off-board", "pass": "mountain pass"}


def describe_result(result: Result) -> str:
    idle = [f"{train_name(result.position, n)} stays idle: {why}." for n, why in result.idle.items()]
    body = [*_routes(result, result.fixed), *idle, *[""] * bool(idle)]
    return lines([heading(result.position), "", *body, *_totals(result), verdict(result)])


def describe_check(run: CheckedRun) -> str:
    position, money = run.position, run.position.title.money
    notes = [
        f"{train_name(position, it.train)} is stated to earn {money(it.stated)} {it.figure}, "
        f"but earns {money(it.actual)}."
        for it in run.mispriced
    ]
    return lines([heading(position), "", *_routes(run, ()), *_totals(run), *notes, "The run is legal."])


def heading(position: Position) -> str:
    title = position.title
    where = f"{title.full_name}, phase {position.phase}: " if title.name else ""
    trains = ", ".join(position.train_names)
    extras = [" and a tender"] * position.tender + [", in the last round"] * position.last_round
    return f"{where}{position.company} with {f'trains {trains}' if trains else 'no trains'}{''.join(extras)}"


def train_name(position: Position, train: int) -> str:
    names = position.train_names
    copy = f" no. {names[: train + 1].count(names[train])}" if names.count(names[train]) > 1 else ""
    return f"{names[train]}-train{copy}"


def takings(position: Position, revenue: int, subsidy: int) -> str:
    money = position.title.money
    return money(revenue) + (f" + {money(subsidy)} subsidy" if subsidy else "")


def verdict(result: Result) -> str:
    money = result.position.title.money
    terms = ["keep the fixed routes"] * bool(result.fixed)
    terms += [f"reach any {KIND_NAMES.get(result.reaching, result.reaching)}"] if result.reaching else []
    among = f" among runs that {' and '.join(terms)}" if terms else ""
    measure = "revenue plus subsidy" if result.objective == "total" else "revenue"
    if result.optimal:
        return f"Proven best{among}" + (f": the most {measure}." if _has_subsidy(result) else ".")
    measure = measure if _has_subsidy(result) else "revenue"
    return (
        f"Not proven best: time ran out. The {measure}{among} is at most {money(result.bound)}, "
        f"a gap of {money(result.gap)}."
    )


def _has_subsidy(run: PlacedRun) -> bool:
    return run.subsidy > 0 or run.position.title.has_subsidy


def _routes(run: PlacedRun, fixed: tuple[int, ...]) -> list[str]:
    return [line for route in run.routes for line in _route(run.position, route, route.train in fixed)]


def route_heading(position: Position, route: PricedRoute, fixed: bool = False) -> str:
    extra = position.title.improvement
    notes = [f" with the {extra.improvement.name}"] if extra and route.improved else []
    name = train_name(position, route.train) + "".join(notes) + " (fixed)" * fixed
    return f"{name}: {takings(position, route.revenue, route.subsidy)}"


def _route(position: Position, route: PricedRoute, fixed: bool) -> list[str]:
    rows = [_call(position, call) for call in route.calls] + bonus_rows(route.bonuses)
    hexes = [route.legs[0][0], *(hex for leg in route.legs for hex in leg[1:])]
    track = wrap(" ".join(hexes), 100, initial_indent="  track: ", subsequent_indent=" " * 9)
    return [route_heading(position, route, fixed), *columns(rows, "<<<><", "  "), *track, ""]


def _call(position: Position, call: Call) -> tuple[object, ...]:
    place = position.board.map.hexes[call.hex].name
    kind = KIND_NAMES.get(call.kind, call.kind)
    if not call.paid:
        return call.hex, place, kind, "-", "skipped"
    return call.hex, place, kind, *_amount(call.revenue, call.subsidy)


def bonus_rows(bonuses: tuple[Extra, ...]) -> list[tuple[object, ...]]:
    """One row for each kind of bonus."""
    rows: list[tuple[object, ...]] = []
    for name in dict.fromkeys(bonus.name for bonus in bonuses):
        earned = [bonus for bonus in bonuses if bonus.name == name]
        amount, note = _amount(sum(it.revenue for it in earned), sum(it.subsidy for it in earned))
        hexes = ", ".join(hex for bonus in earned for hex in bonus.hexes)
        rows.append(("+", name, "bonus", amount, f"{note} ({hexes})".strip()))
    return rows


def _amount(revenue: int, subsidy: int) -> tuple[int, str]:
    if revenue and subsidy:
        return revenue, f"and {subsidy} subsidy"
    return (subsidy, "subsidy") if subsidy else (revenue, "")


def _totals(run: PlacedRun) -> list[str]:
    money = run.position.title.money
    total = (
        f", subsidy {money(run.subsidy)} to the treasury, total {money(run.total)}"
        if _has_subsidy(run)
        else ""
    )
    return [f"Revenue {money(run.revenue)}{total}.", _dividend(run.position, run.revenue), *_goals(run)]


def _goals(run: PlacedRun) -> list[str]:
    reached = " and ".join(KIND_NAMES.get(goal, goal) for goal in run.goals) or "none"
    return [f"Goals that this run reaches: {reached}."] if run.position.charter.destination else []


def _dividend(position: Position, revenue: int) -> str:
    charter, money = position.charter, position.title.money
    paid = revenue * charter.payout // 100
    if charter.payout == 0:
        return f"{position.company} pays no dividend."
    if charter.shares == 1:
        return f"A dividend pays the owner {money(paid)}."
    known = position.shares or charter.shares
    sizes = [known] if known else position.title.shares
    each = [f"{money(paid // n if paid % n == 0 else round(paid / n, 2))} with {n} shares" for n in sizes]
    return f"Dividend per share: {', '.join(each)}."
