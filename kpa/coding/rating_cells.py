"""What one cell of ratings says: "4", "4/10", "★★★★☆", "5 - Excellent", "Very dissatisfied"."""

import re
from dataclasses import dataclass

from kpa.coding.sides import NEGATIVE, NEUTRAL, OPPOSITES, POSITIVE
from kpa.text.non_answers import NonAnswers

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d+)?|\.\d+)"
_NUMBERED = re.compile(
    rf"\(?({_NUMBER})(?: ?(?:/|out of|of|von|sur|de) ?(\d{{1,3}})| ?(%))?(?!\d|(?:st|nd|rd|th)\b)(\D*)"
)
_NUMBER_LAST = re.compile(rf"(\D+)\(({_NUMBER})\)")
_STARS = re.compile(r"([★⭐🌟*]+)(½?)([☆✩]*)")
_IN_WORDS = ("one", "two", "three", "four", "five")  # as Google's business profiles export their stars
_PLACEHOLDER = re.compile(r"\W*(?:n\W?a|nan|null)?\W*")

_DEGREES = {  # by how far from the middle they put a level. One without any is at 2.
    0: "slightly",
    1: r"somewhat|fairly|pretty|quite|rather|mostly|mainly|moderately|too|tend to|so(?= \w{3})|eher|algo|plutôt|assez",
    3: "very|highly|strongly|really|sehr|muy|très|molto|muito|zeer",
    4: "extremely|completely|totally|at all|du tout",
}
_DEGREE = re.compile(rf"\b(?:{'|'.join(_DEGREES.values())})\b")
_STRENGTHS = {  # the same, for words that need no degree
    1: "satisfactory|acceptable|(?:above|below) average",
    3: "great|love|hate|delighted",
    5: r"excel+ent\w*|outstanding|exceptional|amazing|perfect|best|ottim[oa]|ótimo|terrible|awful|horrible|worst"
    r"|p[eé]s+im[oa]",
}
_NOT = re.compile(r"(?:not|nicht|pas|peu|poco|nada|niet|non|não) |un|dis|in|on|mé|des")
_SIDE_WORDS = {
    NEUTRAL: r"neutr\w*|neither\b.*|weder\b.*|ni\b.*|ok|okay|average|fair|mixed|so.so|undecided|passive|adequate"
    r"|(?:about )?(?:the )?same|regular|moyen(?:ne)?|mittel\w*|teils.*|[😐😶]",
    POSITIVE: r"positi[vf]\w*|pos|good|great|excel+ent\w*|outstanding|exceptional|perfect|amazing|best|better|satisfied"
    r"|satisfactory|happy|pleased|delighted|likely|easy|helpful|useful|acceptable|like|love|recommended|promoter"
    r"|above average|thumbs up|zufrieden|gut|satisfech[oa]|buen[oa]|satisfaite?|content|bon(?:ne)?|bien|soddisfatt[oa]"
    r"|buon[oa]|ottim[oa]|satisfeit[oa]|bom|ótimo|tevreden|goed|[👍🙂😊😀😃😍]",
    NEGATIVE: r"n[eé]gati[vf]\w*|neg|bad|poor|terrible|awful|horrible|worst|worse|disappoint(?:ed|ing)|difficult|hate"
    r"|detractor|below average|thumbs down|schlecht|mangelhaft|mal[oa]?|p[eé]s+im[oa]|mauvaise?|scarso|ruim|slecht"
    r"|[👎🙁☹😞😠😡]",
    # Agreeing is not praise, so these levels keep their own names.
    "agree": "agree",
    "disagree": "disagree",
    "support": "support",
    "oppose": "opposed?|object",
}


@dataclass(frozen=True)
class Cell:
    number: float | None = None
    top: float | None = None  # the 10 of "4/10"
    side: str | None = None  # as its words say


def read_cell(text: str) -> Cell | None:
    """None for what is no rating. `text` is in lower case."""
    text = text.replace("−", "-").replace("\ufe0f", "")
    if (word := text.removesuffix("s").removesuffix(" star")) in _IN_WORDS:
        return Cell(_IN_WORDS.index(word) + 1, len(_IN_WORDS))
    if stars := _STARS.fullmatch(text.replace(" ", "")):
        full, half, empty = map(len, stars.groups())
        return Cell(full + half / 2, max(5, full + half + empty))
    if found := _NUMBERED.fullmatch(text):
        number, top, label = found[1], 100 if found[3] else int(found[2] or 0), found[4]
    elif found := _NUMBER_LAST.fullmatch(text):
        number, top, label = found[2], 0, found[1]
    else:
        return Cell(side=side) if (side := _side_of(text)) else None
    label = label.strip(" .:=()-–")
    side = _side_of(label)
    if label and not side and _is_no_rating(label):  # "9 - Don't know"
        return None
    return Cell(float(number.replace(",", ".")), top or None, side)


def level_of(text: str) -> int | None:
    """The place of a worded rating on its scale, with 0 for the middle. None for any other text."""
    if (side := _side_of(text)) is None:
        return None
    known = (*_DEGREES.items(), *_STRENGTHS.items())
    degrees = (degree for degree, words in known if re.search(rf"\b(?:{words})\b", text))
    sign = 0 if side == NEUTRAL else -1 if side in (NEGATIVE, "disagree", "oppose") else 1
    is_toned_down = re.match(r"not (?:very|really)\b", text)
    return sign * (1 + (1 if is_toned_down else next(degrees, 2)))


def is_placeholder(text: str) -> bool:
    """Whether a cell stands for a missing value, and so can't be the name of a stance as "no" or "unsure" can."""
    if _NUMBERED.fullmatch(text) or _NUMBER_LAST.fullmatch(text):
        return read_cell(text) is None
    return bool(_PLACEHOLDER.fullmatch(text)) and text not in ("+", "-")


def _is_no_rating(label: str) -> bool:
    return any(map(str.isalpha, label)) and label in NonAnswers() and label not in ("yes", "no", "none")


def _side_of(label: str) -> str | None:
    words = " ".join(_DEGREE.sub("", label).split()).rstrip(".!")
    if side := _named_side(words):
        return side
    negation = _NOT.match(words)
    return OPPOSITES.get(_named_side(words[negation.end() :]) or "") if negation else None


def _named_side(words: str) -> str | None:
    return next((side for side, pattern in _SIDE_WORDS.items() if re.fullmatch(pattern, words)), None)
