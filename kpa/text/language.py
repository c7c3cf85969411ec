"""Which languages the comments are in."""

import re
from collections import Counter
from collections.abc import Iterable

from kpa.text.sampling import stable_sample
from kpa.text.words import count_words

ENGLISH = "en"
SAMPLE = 300
READ_TOGETHER = 12  # the classifier discounts what is repeated, so the lead of more would not grow with them
# Common in English and rare in its neighbours. A corpus rich in them needs no classifier, which is slow to load.
_ENGLISH_WORDS = re.compile(r"\b(the|and|with|that|this|are|were|have|not|too|should|would|they|it|you)\b", re.I)
_ALSO_ENGLISH = re.compile(r"\b(to|for|more|needs?|very|our|from|is|of)\b", re.I)
LEAST_VOTERS = 4  # two words may well agree by chance
MUCH, SOME = 0.2, 0.1  # of the comments, in other languages
LEAST_WORDS, LEAST_LEAD = 3, 8.0  # to take a text for another language; the lead is in log-likelihood over English


def main_language(texts: Iterable[str]) -> str:
    """An ISO 639-1 code. Short answers say little, so English has the benefit of the doubt, unless most are foreign."""
    sample = _sample(texts)
    if sum(bool(_ENGLISH_WORDS.search(text)) for text in sample) >= len(sample) / 2:
        return ENGLISH
    import py3langid

    others = {text: vote for text in sample if (vote := py3langid.classify(text.lower())[0]) != ENGLISH}
    language, count = min(Counter(others.values()).items(), key=lambda vote: (-vote[1], vote[0]), default=(ENGLISH, 0))
    # Names and single words vote at random. Read together, they lean to no language.
    some = list(others)[:READ_TOGETHER]
    is_clear = 2 * count > max(len(sample), LEAST_VOTERS) or _lead(" ".join(some)) >= LEAST_LEAD / 2 * len(some)
    wins = is_clear and count > len(sample) - len(others)
    return str(language) if wins or 2 * sum(map(is_foreign, sample)) > len(sample) else ENGLISH


def has_much_foreign(texts: Iterable[str], share: float = MUCH) -> bool:
    """Whether that share of them or more are plainly not in English."""
    sample = _sample(texts)
    least = max(1, share * len(sample))
    return sum(map(_may_be_foreign, sample)) >= least and sum(map(is_foreign, sample)) >= least


def is_foreign(text: str) -> bool:
    return _may_be_foreign(text) and _lead(text) >= LEAST_LEAD


def _lead(text: str) -> float:
    import py3langid

    likelihoods = dict(py3langid.rank(text.lower()))
    return float(max(likelihoods.values()) - likelihoods[ENGLISH])


def _may_be_foreign(text: str) -> bool:
    says_enough = count_words(text) >= LEAST_WORDS or not text.isascii()
    return says_enough and not (_ENGLISH_WORDS.search(text) or _ALSO_ENGLISH.search(text))


def _sample(texts: Iterable[str]) -> list[str]:
    return [text[:500] for text in stable_sample(texts, SAMPLE) if any(map(str.isalpha, text))]
