"""This kernel picks one option for each slot, so that together they earn most.

An option earns its own score, and the worth of each of its *items* that no other pick has. It is a branch
and bound, depth first. After each pick the options of the later slots are narrowed by two bounds: what each
slot's best option would add if it were alone, and the same with items at Lagrangian prices. For that, every
slot may earn an item's price, and the rest of its worth counts once. Any price up to the worth is safe.

Where routes must meet, the last pick has to join all the others, as far as their `visits` can tell.
"""

from typing import Annotated, Any, NamedTuple

from hexgrid.support.jit.language import Ints, Ints2D, Records, helper, kernel, record
from routes.search.kernels.outcomes import NOTHING

STATE = record(
    "depth",  # the slot that is being picked for, or -1 before the start
    "needed",  # the lowest score that is of interest
    "min_subsidy",
    "parts",  # how many sets of picks the last one has to join
    "found",  # whether the frames hold picks that score `needed`
    "done",
)
FRAME = record("next", "pick", "score", "subsidy")  # the sums are those of the picks before it
GAIN = record("score", "priced", "subsidy")


class Menu(NamedTuple):
    own: Ints  # by option
    starts: Ints  # option n has items starts[n]..starts[n + 1]
    items: Ints
    worths: Ints  # by item, as a score
    subsidies: Ints  # by item, as money
    exclusive: Ints  # by item: whether at most one pick may have it. Its price may then be below 0


class Cover(NamedTuple):
    """The slots' options lie end to end in `options`, and are known by their places there."""

    state: Annotated[Records, STATE]  # one
    frames: Annotated[Records, FRAME]  # by slot, and one more for the sums of all picks
    options: Ints
    firsts: Ints  # by slot: its first place
    twins: Ints  # by slot: whether it has the options of the slot before it
    visits: Ints2D  # by place: a bitset of the stops that it may visit, which is empty for standing idle
    prices: Ints  # by item
    places: Ints2D  # by depth: those still open, each slot's from its first place on
    hopes: Ints2D  # for each of those, the most that picks with it could score
    ends: Ints2D  # by depth and slot: where its open places end
    taken: Ints  # by item: how many picks have it
    offered: Ints  # scratch, by item
    parts: Ints2D  # scratch: the visits of each set of picks that meet
    gains: Annotated[Records, GAIN]  # scratch, by place
    tops: Annotated[Records, GAIN]  # scratch, by slot, and one more for the slack of each bound


@kernel
def price_options(menu: Menu, prices: Ints, options: Ints, scores: Ints) -> None:
    """Fill in what each option scores if its items earn their prices."""
    for at in range(len(options)):
        option = options[at]
        score = menu.own[option]
        for index in range(menu.starts[option], menu.starts[option + 1]):
            score += prices[menu.items[index]]
        scores[at] = score


@kernel
def cover_on(menu: Menu, cover: Cover, budget: int) -> int:
    """Go on for about `budget` steps, or until picks are found, and return how many steps were made."""
    state = cover.state[0]
    state.found = spent = 0
    if state.depth < 0:
        state.depth = 0
        spent += _narrow(menu, cover)
    while spent < budget and not state.done and not state.found:
        spent += 1
        frame = cover.frames[state.depth]
        if frame.pick >= 0:
            _give_back(menu, cover, frame)
        if frame.next >= cover.ends[state.depth, state.depth]:
            state.done = state.depth == 0
            state.depth -= 1
            continue
        frame.next += 1
        if cover.hopes[state.depth, frame.next - 1] >= state.needed:
            _take(menu, cover, frame, cover.places[state.depth, frame.next - 1])
            state.found = state.depth + 1 == len(cover.firsts)
            if not state.found:
                state.depth += 1
                spent += _narrow(menu, cover)
    return spent


@helper
def _take(menu: Menu, cover: Cover, frame: Any, place: int) -> None:
    after = cover.frames[cover.state[0].depth + 1]
    option = cover.options[place]
    frame.pick = place
    after.score = frame.score + menu.own[option]
    after.subsidy = frame.subsidy
    for index in range(menu.starts[option], menu.starts[option + 1]):
        item = menu.items[index]
        if not cover.taken[item]:
            after.score += menu.worths[item]
            after.subsidy += menu.subsidies[item]
        cover.taken[item] += 1


@helper
def _give_back(menu: Menu, cover: Cover, frame: Any) -> None:
    option = cover.options[frame.pick]
    for index in range(menu.starts[option], menu.starts[option + 1]):
        cover.taken[menu.items[index]] -= 1
    frame.pick = -1


@helper
def _narrow(menu: Menu, cover: Cover) -> int:
    """List the options that could still serve, for this slot and each later one. Return the steps made."""
    state = cover.state[0]
    depth = state.depth
    frame = cover.frames[depth]
    frame.next = cover.firsts[depth]
    frame.pick = -1
    cover.offered[:] = 0
    state.parts = _gather_parts(cover) if depth + 1 == len(cover.firsts) else 0
    slack = cover.tops[len(cover.firsts)]
    slack.score = slack.priced = frame.score - state.needed
    slack.subsidy = frame.subsidy - state.min_subsidy
    subsidy_left = slack.subsidy
    spent = len(cover.taken)
    is_twin = depth > 0
    for slot in range(depth, len(cover.firsts)):
        is_twin = is_twin and cover.twins[slot] > 0
        skipped = cover.frames[depth - 1].pick - cover.firsts[depth - 1] if is_twin else 0
        spent += _weigh_slot(menu, cover, slot, cover.firsts[slot] + skipped)
        if cover.ends[depth, slot] == cover.firsts[slot]:
            cover.ends[depth, depth] = 0
            return spent
        slack.score += cover.tops[slot].score
        slack.priced += cover.tops[slot].priced
        slack.subsidy += cover.tops[slot].subsidy
    for item in range(len(cover.taken)):
        slack.priced += cover.offered[item] * (menu.worths[item] - cover.prices[item])
        subsidy_left += cover.offered[item] * menu.subsidies[item]
    if min(slack.score, slack.priced, slack.subsidy, subsidy_left) < 0:
        cover.ends[depth, depth] = 0
        return spent
    for slot in range(depth, len(cover.firsts)):
        _sift_slot(cover, slot, slack)
    return spent


@helper
def _weigh_slot(menu: Menu, cover: Cover, slot: int, first_place: int) -> int:
    """Work out the gain of each option that was open at the depth before. Twins pick in order."""
    depth = cover.state[0].depth
    before = max(depth - 1, 0)
    top = cover.tops[slot]
    top.score = top.priced = top.subsidy = NOTHING
    kept = cover.firsts[slot]
    last = cover.ends[before, slot]
    for at in range(cover.firsts[slot], last):
        place = cover.places[before, at]
        if place < first_place or cover.hopes[before, at] < cover.state[0].needed:
            continue
        gain = cover.gains[kept]
        if _joins_parts(cover, place) and _weigh(menu, cover, cover.options[place], gain):
            top.score = max(top.score, gain.score)
            top.priced = max(top.priced, gain.priced)
            top.subsidy = max(top.subsidy, gain.subsidy)
            cover.places[depth, kept] = place
            kept += 1
    cover.ends[depth, slot] = kept
    return int(last - cover.firsts[slot])


@helper
def _gather_parts(cover: Cover) -> int:
    """Merge the visits of the picks so far wherever they meet, and return how many sets there are."""
    count = 0
    for depth in range(cover.state[0].depth):
        place = cover.frames[depth].pick
        if not _overlap(cover.visits, place, cover.visits, place):
            continue
        merged = len(cover.parts) - 1
        kept = 0
        for word in range(cover.parts.shape[1]):
            cover.parts[merged, word] = cover.visits[place, word]
        for part in range(count):
            meets = _overlap(cover.visits, place, cover.parts, part)
            for word in range(cover.parts.shape[1]):
                if meets:
                    cover.parts[merged, word] |= cover.parts[part, word]
                else:
                    cover.parts[kept, word] = cover.parts[part, word]
            kept += not meets
        for word in range(cover.parts.shape[1]):
            cover.parts[kept, word] = cover.parts[merged, word]
        count = kept + 1
    return count


@helper
def _joins_parts(cover: Cover, place: int) -> bool:
    count = cover.state[0].parts
    for part in range(count):
        if not _overlap(cover.visits, place, cover.parts, part):
            return bool(count == 1 and not _overlap(cover.visits, place, cover.visits, place))
    return True


@helper
def _overlap(bitsets: Ints2D, row: int, others: Ints2D, other_row: int) -> bool:
    common = 0
    for word in range(bitsets.shape[1]):
        common |= bitsets[row, word] & others[other_row, word]
    return common != 0


@helper
def _weigh(menu: Menu, cover: Cover, option: int, gain: Any) -> bool:
    """Work out what the option would add, and return whether it may be picked."""
    score = priced = menu.own[option]
    subsidy = clash = 0
    for index in range(menu.starts[option], menu.starts[option + 1]):
        item = menu.items[index]
        is_free = int(cover.taken[item] == 0)
        score += is_free * menu.worths[item]
        priced += is_free * cover.prices[item]
        subsidy += is_free * menu.subsidies[item]
        clash |= (1 - is_free) & menu.exclusive[item]
        cover.offered[item] = is_free
    gain.score = score
    gain.priced = priced
    gain.subsidy = subsidy
    return not clash


@helper
def _sift_slot(cover: Cover, slot: int, slack: Any) -> None:
    """Keep the options that fall short of the slot's best by no more than each bound has to spare."""
    depth = cover.state[0].depth
    top = cover.tops[slot]
    kept = cover.firsts[slot]
    for at in range(cover.firsts[slot], cover.ends[depth, slot]):
        gain = cover.gains[at]
        spare = min(slack.score - top.score + gain.score, slack.priced - top.priced + gain.priced)
        if spare >= 0 and top.subsidy - gain.subsidy <= slack.subsidy:
            cover.places[depth, kept] = cover.places[depth, at]
            cover.hopes[depth, kept] = cover.state[0].needed + spare
            kept += 1
    cover.ends[depth, slot] = kept
