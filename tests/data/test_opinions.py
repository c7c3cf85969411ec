from kpa.data.opinions import annotated


def review(text, *aspects):
    fields = ("target", "opinion", "polarity")
    return annotated("hotels", text, [dict(zip(fields, aspect, strict=True)) for aspect in aspects])


def polarities(found, part):
    start = found.text.index(part)
    return found.polarities(start, start + len(part))


def test_an_opinion_is_found_at_its_words_in_the_text_as_typed():
    found = review(
        "It wasn ' t clean ( 2 . 5 stars ) . Unkind words . Kind , kind staff !",
        ("NULL", "wasn ' t clean", "negative"),
        ("staff", "kind", "positive"),
    )
    assert found.text == "It wasn't clean (2.5 stars). Unkind words. Kind, kind staff!"
    parts = "It wasn't clean", "Unkind words.", "kind staff!", found.text
    assert [polarities(found, part) for part in parts] == [{"negative"}, set(), {"positive"}, {"positive", "negative"}]


def test_an_opinion_that_may_be_elsewhere_leaves_its_places_in_doubt():
    found = review("Good bed . Good luck . The pool .", ("bed", "Good", "positive"), ("pool", "NULL", "negative"))
    assert [polarities(found, part) for part in ("Good bed", "Good luck", "The pool")] == [None, None, None]
