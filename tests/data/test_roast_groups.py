from kpa.data.aspects import Mention
from kpa.data.roast_groups import located_mentions, target_hints

TEXT = "The bed was great . The pool was great near the bar . It was cold ."
BED, POOL = "The bed was great .", "The pool was great near the bar ."


def review(*aspects):
    fields = ("target", "category", "polarity", "opinion")
    return {"text": TEXT, "aspects": [dict(zip(fields, aspect, strict=True)) for aspect in aspects]}


def test_an_aspect_belongs_to_the_one_sentence_with_its_target_and_opinion():
    found = located_mentions(review(("bed", "rooms", "positive", "great"), ("pool", "spa", "negative", "cold")), {})
    assert dict(found) == {BED: [Mention("rooms", "positive")]}


def test_an_aspect_without_words_may_be_in_any_sentence():
    found = located_mentions(review(("bed", "rooms", "positive", "great"), ("NULL", "price", "negative", "NULL")), {})
    assert dict(found) == {BED: [Mention("rooms", "positive"), Mention("price", "negative", certain=False)]}


def test_a_common_target_that_the_annotation_skips_is_not_a_no():
    hints = target_hints([review(("Bar", "drinks", "positive", "nice"))] * 2)
    found = located_mentions(review(("pool", "spa", "positive", "great")), hints)
    assert dict(found) == {POOL: [Mention("spa", "positive"), Mention("drinks", certain=False)]}
