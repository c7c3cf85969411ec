import random
from collections import Counter

import pytest

from kpa.extraction.phrases import MOST_WORDS, shared_phrases


@pytest.mark.parametrize("seed", range(10))
def test_every_repeated_phrase_is_found_with_its_uses_and_the_commonest_come_first(seed):
    generator = random.Random(seed)
    runs = [generator.choices(["bus", "late", "fare"], k=generator.randint(1, 8)) for _ in range(20)]
    uses = Counter(
        " ".join(run[start : start + size])
        for run in runs
        for size in range(1, MOST_WORDS + 1)
        for start in range(len(run) - size + 1)
    )
    sentences = [f"{' '.join(first)}, {' '.join(second)}" for first, second in zip(runs[::2], runs[1::2], strict=True)]
    found = shared_phrases(sentences, len(uses))
    assert {phrase.text: phrase.uses for phrase in found} == {text: count for text, count in uses.items() if count > 1}
    assert found == sorted(found, key=lambda phrase: -phrase.uses)
