"""Which name in an edited network was which before, so that a rename keeps its lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from bncore.formats.yaml.layout import Data, Entry, Group, flow_list, revision
from bncore.formats.yaml.tree import Items, Pairs, Scalar, Value

_MOST_COMPARISONS = 10_000

Origins = list[int | None]
# New values by key. None removes the key.
Changes = dict[str, Data | None]


def origins(
    old: Sequence[str], new: Sequence[str], likeness: Callable[[int, int], float] | None = None
) -> Origins:
    """Each new name's old position. A name that took the place of a vanished one is its rename."""
    positions = {name: position for position, name in enumerate(old)}
    found = [positions.pop(name, None) for name in new]
    kept = set(found)
    vanished: dict[int, list[int]] = defaultdict(list)
    arrived: dict[int, list[int]] = defaultdict(list)
    after = -1
    for position in range(len(old)):
        if position in kept:
            after = position
        else:
            vanished[after].append(position)
    after = -1
    for position, origin in enumerate(found):
        if origin is None:
            arrived[after].append(position)
        else:
            after = origin
    for after, arrivals in arrived.items():
        for origin, position in _paired(vanished[after], arrivals, likeness):
            found[position] = origin
    return found


def _paired(
    old: list[int], new: list[int], likeness: Callable[[int, int], float] | None
) -> list[tuple[int, int]]:
    """Pair in order. Where one side has more, leave out those that are least alike."""
    if likeness and len(old) != len(new) and 0 < len(old) * len(new) <= _MOST_COMPARISONS:
        scores = {(one, other): likeness(one, other) for one in old for other in new}
        most = min(len(old), len(new))
        old = sorted(sorted(old, key=lambda one: -max(scores[one, at] for at in new))[:most])
        new = sorted(sorted(new, key=lambda one: -max(scores[at, one] for at in old))[:most])
    return list(zip(old, new, strict=False))


def revised_names(old: Value | None, names: Sequence[str]) -> Data:
    """A list of names, as a revision of the list that was written."""
    if isinstance(old, Scalar) and old.text and len(names) == 1:
        return names[0]
    if not isinstance(old, Items):
        return flow_list(names)
    was = origins([item.text if isinstance(item, Scalar) else "" for item in old.items], names)
    return revision(
        old, [Entry(None, name, origin) for name, origin in zip(names, was, strict=True)]
    )


def fields_of(body: Value | None) -> dict[str, Value]:
    entries = body.entries if isinstance(body, Pairs) else []
    return {key.text: value for key, value in entries if isinstance(key, Scalar)}


def revised_fields(
    old: Pairs,
    changes: Mapping[str, Data | None],
    order: Sequence[str],
    renames: Mapping[str, str] | None = None,
) -> Group:
    """Set or, with None, remove fields. A new one follows the last that precedes it in `order`."""
    entries, names = [], []
    for was, (key, value) in enumerate(old.entries):
        assert isinstance(key, Scalar)
        name = (renames or {}).get(key.text, key.text)
        if (data := changes.get(name, value)) is not None:
            entries.append(Entry(key if name == key.text else name, data, was))
            names.append(name)
    for rank, name in enumerate(order):
        if name not in names and (data := changes.get(name)) is not None:
            place = max((at + 1 for at, own in enumerate(names) if own in order[:rank]), default=0)
            entries.insert(place, Entry(name, data))
            names.insert(place, name)
    return revision(old, entries)
