"""Which of the analyst's noes still hold once the key points have been moved, merged or deleted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from kpa.frame.decisions import Decisions, Marks, comment_key
from kpa.frame.records import KeyPoint
from kpa.frame.result import Result
from kpa.frame.tree import subtree_codes

Parts = Mapping[str, Sequence[str]]  # for each code of the edited frame, the earlier ones that make it up


def carried_decisions(before: Result, counted: Result, key_points: Sequence[KeyPoint], parts: Parts) -> Decisions:
    """Those from `before` the edit, for the `key_points` after it. `counted` has the latest matches."""
    decisions, final = before.decisions, before.decisions.final
    if not final:
        return decisions.carried(parts)
    targets = {part: code for code, own in parts.items() for part in own}
    was_below, is_below = ({own[0]: own for own in subtree_codes(tree)} for tree in (before.key_points, key_points))
    merged = [own for own in subtree_codes(counted.key_points) if len(parts.get(targets.get(own[0], ""), ())) > 1]
    above = {point.id: [own[0] for own in merged if point.code in own] for point in counted.key_points}
    matches = ((match.row, part) for match in counted.matches for part in above[match.key_point_id])
    matched = {(comment_key(counted.texts[row]), part) for row, part in matches}

    def was_implied(key: str, code: str) -> bool:
        """An audit needs no tick above a ticked key point. Once that one has left, the no says nothing."""
        ticked = [targets.get(below) for below in was_below[code] if final[key].get(below)]
        return bool(ticked) and set(ticked).isdisjoint(is_below[targets[code]])

    def is_for_other_part(key: str, code: str) -> bool:
        """A no to one part doesn't strike out what another, or a key point under that, has matched."""
        return any((key, part) in matched and part not in final[key] for part in parts[targets[code]])

    def without(marks: Marks, is_void: Callable[[str, str], bool]) -> Marks:
        return {
            key: {code: yes for code, yes in own.items() if yes or code not in targets or not is_void(key, code)}
            for key, own in marks.items()
        }

    imported, taught = (without(marks, is_for_other_part) for marks in (decisions.imported, decisions.taught))
    audited = without(decisions.audited, was_implied)
    return replace(decisions, imported=imported, taught=taught, audited=audited).carried(parts)
