"""The language that most of the comments are in."""

import re
from collections import Counter
from collections.abc import Iterable

from kpa.text.sampling import stable_sample

ENGLISH = "en"
SAMPLE = 300
# Common in English and rare in its neighbours. A corpus rich in them needs no classifier, which is slow to load.
_ENGLISH_WORDS = re.compile(r"\b(the|and|with|that|this|are|were|have|not|too|should|would|they|it|you)\b", re.I)


def main_language(texts: Iterable[str]) -> str:
    """An ISO 639-1 code. English has the benefit of the doubt, since short answers say little."""
    sample = [text[:500] for text in stable_sample(texts, SAMPLE) if any(map(str.isalpha, text))]
    if sum(bool(_ENGLISH_WORDS.search(text)) for text in sample) >= len(sample) / 2:
        return ENGLISH
    import py3langid

    votes = Counter(py3langid.classify(text.lower())[0] for text in sample)
    language, count = min(votes.items(), key=lambda vote: (-vote[1], vote[0]))
    return str(language) if count > votes[ENGLISH] else ENGLISH
