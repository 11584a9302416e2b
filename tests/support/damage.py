"""Hypothesis strategies for damaged copies of good data, text and files. They shrink to little damage."""

import json

from hypothesis import strategies as st

from tests.support.strategies import chance, pick

ODD_NUMBERS = [None, True, -1, 0, 1, 2, 7, 99, 10**6, 10**30, 1.5]
ODD = [*ODD_NUMBERS, "", " ", "x", "0", "²", "-1", "\0", "\ud800", "a-b", "_", [], {}, [[]]]
WORDS = ["", *";,:=|.٣", "_0", "_9", "-1", "9" * 30, "junction", "pass", "lanes:3", "terminal:1"]


def copy_of(data):
    return json.loads(json.dumps(data))


def spots_in(data, depth=0):
    """Each (container, key, depth) in the data."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key, depth
            yield from spots_in(data[key], depth + 1)


def any_of(draw, choices):
    """Draws a number, so that no strategy is built over a long list that is used once."""
    return choices[draw(st.integers(0, len(choices) - 1))]


@st.composite
def mistyped(draw, text):
    """The text with something put in, taken out or typed over."""
    start = draw(st.integers(0, len(text)))
    return text[:start] + any_of(draw, [*WORDS, *text[:50]]) + text[start + draw(pick(0, 1, 1, 4)) :]


def cut_short(content):
    return st.integers(0, len(content)).map(lambda length: content[:length])


@st.composite
def damaged(draw, data):
    """The data with a few values removed, mistyped or replaced."""
    data = copy_of(data)
    for _ in range(draw(pick(1, 1, 1, 2, 4))):
        if spots := list(spots_in(data)):
            damage_one(draw, spots)
    return data


def damage_one(draw, spots):
    near_the_top = [(holder, key, depth) for holder, key, depth in spots if depth < 2]
    holder, key, _ = any_of(draw, near_the_top if draw(chance(35)) else spots)
    how = draw(pick("remove", "mistype", "alike", "alike", "odd", "odd", "misplace"))
    if how == "remove":
        del holder[key]
    elif how == "mistype" and isinstance(holder[key], str):
        holder[key] = draw(mistyped(holder[key]))
    elif how == "odd":
        holder[key] = copy_of(any_of(draw, ODD))
    else:
        values = [other[name] for other, name, _ in spots if how == "misplace" or name == key]
        holder[key] = copy_of(any_of(draw, values))


@st.composite
def damaged_files(draw, text, data):
    """The bytes of a file: mostly the data, damaged, as JSON; at times that or the text, badly saved."""
    if not draw(chance(20)):
        return json.dumps(draw(damaged(data))).encode()
    if draw(chance(50)):
        text = json.dumps(draw(damaged(data)))
    content = draw(mistyped(text)).encode(draw(pick("utf-8", "utf-16")))
    return draw(cut_short(content)) if draw(chance(35)) else content
