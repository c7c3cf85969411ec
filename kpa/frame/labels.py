"""The words of a codebook's labels, without its bookkeeping. A judge takes "101." for a detail that comments lack."""

from collections.abc import Sequence

import regex

from kpa.text.casing import is_shouted
from kpa.text.words import stems_of

# With no mark after it, a number may be a part of the label: "5 dollars".
_NUMBER = regex.compile(r"\(?(?:\p{L}{0,3}\d[\w.]*?(?:[.):=\]]| [-–=])\s+|\d[\d.]*\s+(?=\p{Lu})|\d+[.)])(?=\p{L})")
_REMARK = r"(?:sub-?)?net|n\.?f\.?s\.?|n\.?s\.?f\.?|unspecified|(?:in )?general(?: mentions?)?"
_REMARKED = regex.compile(rf"(?i)(?<=\S) *[(\[](?:{_REMARK})[)\]]$|^(?:sub-?)?net: *(?=\S)")
_HEADED = regex.compile(r".*?(?:[:?]| [-–])(?: [-–])? (?=\S)")
_JOINT = regex.compile(r"_+|(?<=\p{Ll})(?=\p{Lu}\p{Ll})")
_LONGEST_INITIALS = 2  # such as "IT"


def plain_wordings(labels: Sequence[str]) -> list[str]:
    """For each, what a person would say. "5G: no signal" and "YouTube" stay, unless most labels are so written."""
    plain = [_REMARKED.sub("", label) for label in _without_shared_heading(labels)]
    bare = [label[found.end() :] if (found := _NUMBER.match(label)) else label for label in plain]
    if _are_mostly_changed(plain, bare) and 2 * len({frozenset(stems_of(label)) for label in bare}) > len(bare):
        plain = bare
    if not any(" " in label for label in plain):
        plain = _parted(plain)
    calm = [label.capitalize() if is_shouted(label) and len(label) > _LONGEST_INITIALS else label for label in plain]
    return calm if _are_mostly_changed(plain, calm) and any(" " in label for label in plain) else plain


def _without_shared_heading(labels: Sequence[str]) -> Sequence[str]:
    """One that all of three or more have, as in "Why did you leave? - Price"."""
    found = _HEADED.match(labels[0]) if len(labels) > 2 else None
    is_shared = found and all(label.startswith(found[0]) for label in labels)
    return [label[found.end() :] for label in labels] if found and is_shared else labels


def _parted(names: list[str]) -> list[str]:
    """As a program's variables: "cost_of_living", or "CostOfLiving"."""
    parted = [_JOINT.sub(" ", name).strip() or name for name in names]
    return parted if any("_" in name for name in names) or _are_mostly_changed(names, parted) else names


def _are_mostly_changed(old: Sequence[str], new: Sequence[str]) -> bool:
    changed = sum(one != other for one, other in zip(old, new, strict=True))
    return changed > 1 and 2 * changed > len(old)
