"""The order of months and weekdays."""

from collections.abc import Sequence

_CALENDARS = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)


def in_calendar_order(levels: Sequence[str]) -> Sequence[str]:
    """Months or weekdays, in full or cut short, in their own order. Other levels stay as they are."""
    spelled = {level: level.strip().rstrip(".").casefold() for level in levels}
    for names in _CALENDARS:
        places = {name[:size]: place for place, name in enumerate(names.split()) for size in range(3, len(name) + 1)}
        if 2 * sum(name in places for name in spelled.values()) > len(levels):
            return sorted(levels, key=lambda level: places.get(spelled[level], len(places)))
    return levels
