"""Whether a part of an English sentence, read alone, still says what its writer meant.

"Create jobs" reads well, but is no request if it was cut from "A stadium will bring visitors and create jobs".
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kpa.coding.reader import shipped_head
from kpa.extraction.cores import TOKEN
from kpa.extraction.editor import CLEAN
from kpa.extraction.wording import Candidate

MEANING = "meaning"  # the head
NEAR, LONG = 5, 8  # tokens

_START, _END = "<s>", "</s>"


def as_meant(candidates: Sequence[Candidate], sentences: Sequence[str]) -> list[Candidate]:
    """Each claim that is only a part of its sentence counts for less, by the chance that the cut spoilt it."""
    parts = [one for one in candidates if not one.is_subject and one.encoded_as != sentences[one.sentence]]
    head, features = shipped_head(MEANING), (cut_features(sentences[one.sentence], one.text) for one in parts)
    chances = head.probabilities(np.empty((len(parts), 0)), features)[:, head.classes.index(CLEAN)]
    kept = dict(zip(parts, chances.tolist(), strict=True))
    return [replace(one, quality=one.quality * kept.get(one, 1)) for one in candidates]


def cut_features(sentence: str, part: str) -> dict[str, float]:
    """The words that meet at each cut, and those of the rest of the sentence, where an "if" or a "should" may stand."""
    spaced = _spaced(part)
    before, _, after = map(str.split, _spaced(sentence).partition(spaced))
    words = spaced.split() or [""]
    (earlier, left), (right, later, third) = [_START, _START, *before][-2:], [*after, _END, _END, _END][:3]
    first, second, last, length = words[0], "".join(words[1:2]), words[-1], min(len(words), LONG)
    at_start = [f"first {first}", f"first -{first[-1:]}", f"first -{first[-2:]}", f"second {second}"]
    at_start += [f"behind {earlier}", f"behind -{earlier[-2:]}", f"{min(len(before), NEAR)} cut off"]
    at_end = [f"last {last}", f"last -{last[-2:]}", f"last but one {''.join(words[-2:-1])}"]
    at_end += [f"then {later}", f"then -{later[-2:]}", f"then _ {third}", f"{min(len(after), NEAR)} cut off"]
    at_end.append(f"ends alike {last[-1:] == later[-1:]}")
    names = [f"first {first}", f"last {last}", f"opens {''.join(before[:1])}"]
    for edge, own in ((f"after {left}", at_start), (f"before {right}", at_end)):
        names += [edge, *(f"{edge}: {name}" for name in (*own, f"{length} long"))]
    return (
        dict.fromkeys(names, 1.0)
        | {f"{place} {word}": 0.7 for place, own in (("earlier", before), ("near", before[-NEAR:])) for word in own}
        | {f"{place} {word}": 0.5 for place, own in (("has", words), ("later", after[:NEAR])) for word in own}
        | {f"after {left}: early {word}": 0.5 for word in words[:NEAR] if before}
    )


def _spaced(text: str) -> str:
    return f" {' '.join(token[0] for token in TOKEN.finditer(text.lower()))} "
