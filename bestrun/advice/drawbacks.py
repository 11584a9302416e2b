"""This module finds what a company might be the worse for having, which no bound may take for granted."""

from titles.formats import title_rules as sections
from titles.model.conditions import sections_in
from titles.model.title import Title

_BONUSES = (
    sections.StopBonusRule,
    sections.CrossingBonusRule,
    sections.RouteBonusRule,
    sections.BestStopBonusRule,
    sections.EndBonusRule,
    sections.DistanceBonusRule,
    sections.MultiplyStopsRule,
    sections.MultiplyRule,
    sections.ImprovementRule,
    sections.GroupBonusRule,
)


def drawbacks(title: Title) -> frozenset[str]:
    """Return the markers, flags and privates that bring a restriction or a toll, or end a bonus."""
    names: set[str | None] = set()
    for rule in title.rules:
        parts = list(sections_in([rule]))
        is_bonus = isinstance(rule, _BONUSES) and not any(map(_takes_away, parts))
        for part in parts:
            if isinstance(part, sections.RunConditions):
                names.update(flag for flag, value in part.flags.items() if value != is_bonus)
                if not is_bonus:
                    names.update(part.private or ())
            elif isinstance(part, sections.HexSet) and is_bonus:
                names.update(part.no_marker or ())
            elif isinstance(part, sections.HexSet):
                names.update([part.marker, part.owned_marker, *(part.no_marker or ())])
    return frozenset(filter(None, names))


def _takes_away(part: object) -> bool:
    if isinstance(part, sections.MultiplyStopsRule):
        return part.amount < 1
    return isinstance(part, sections.StopBonusRule | sections.CrossingBonusRule) and (part.amount or 0) < 0
