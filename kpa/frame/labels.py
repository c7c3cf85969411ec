"""The words of a codebook's labels, without its bookkeeping. A judge takes "101." for a detail that comments lack."""

from collections import Counter
from collections.abc import Sequence

import regex

from kpa.text.casing import is_shouted

# Any other number may be a part of the label: "M25 - jams", or "24 Hour opening".
_NUMBER = regex.compile(r"^(?:\(?(?:Q\d\w*|\d+(?:\.\d+)*)(?:[.):=]| [-–=]) *|(?:\d{3,}|\d+(?:\.\d+){2,}) )(?=\p{L})")
_REMARK = r"(?:sub-?)?net|n\.?f\.?s\.?|n\.?s\.?f\.?|unspecified|(?:in )?general(?: mentions?)?"
_REMARKED = regex.compile(rf"(?i)(?<=\S) *[(\[](?:{_REMARK})[)\]]$|^(?:sub-?)?net: *(?=\S)")
_QUESTION = regex.compile(r"(?:.*?\?(?: [-–])?|Q\d.*?(?::| [-–])) (?=\S)")
_LONGEST_INITIALS = 2  # such as "IT"


def plain_wordings(labels: Sequence[str]) -> list[str]:
    """For each, what a person would say. Labels that would then be the same stay as they are."""
    plain = [_REMARKED.sub("", label) for label in _without_question(labels)]
    if _are_mostly_changed(plain, bare := [_NUMBER.sub("", label) for label in plain]):
        plain = bare
    if not any(" " in label for label in plain):  # a program's variables
        plain = [label.replace("_", " ").strip() or label for label in plain]
    calm = [label.capitalize() if is_shouted(label) and len(label) > _LONGEST_INITIALS else label for label in plain]
    if _are_mostly_changed(plain, calm) and any(" " in label for label in plain):
        plain = calm
    times = Counter(dict(zip(labels, plain, strict=True)).values())
    return [wording if times[wording] == 1 else label for label, wording in zip(labels, plain, strict=True)]


def _without_question(labels: Sequence[str]) -> Sequence[str]:
    """One that opens most of them, as in "Why did you leave? - Price"."""
    found = _QUESTION.match(labels[0])
    answers = [label.removeprefix(found[0]) for label in labels] if found else labels
    return answers if _are_mostly_changed(labels, answers) else labels


def _are_mostly_changed(old: Sequence[str], new: Sequence[str]) -> bool:
    changed = sum(one != other for one, other in zip(old, new, strict=True))
    return changed > 1 and 2 * changed > len(old)
