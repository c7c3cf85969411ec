import pytest

import kpa

COMMENTS = ["Traffic is terrible.", "There is too much traffic.", "I love pizza.", "Rents are too high."]
KEY_POINTS = ["Traffic", "The traffic", "Too much traffic", "Rents are too high"]


@pytest.mark.parametrize(
    ("topic", "named"),
    [("Traffic", ["The count of 'Traffic', 'The traffic'"]), ("Life in the city", []), (None, [])],
)
def test_a_key_point_that_only_repeats_the_topic_is_kept_and_named(topic, named):
    summary = kpa.summarize(COMMENTS, key_points=KEY_POINTS, topic=topic, scorer="bininc", judge="none", progress=False)
    assert [note.partition(" is unreliable")[0] for note in summary.notes if "Drop --topic" in note] == named
    assert {point.text for point in summary.key_points} == set(KEY_POINTS)


def test_a_blank_topic_is_none():
    options = {"key_points": KEY_POINTS, "scorer": "bininc", "judge": "none", "progress": False}
    empty, blank, none = (kpa.summarize(COMMENTS, topic=topic, **options).matches for topic in ("", " ", None))
    assert empty == blank == none


def test_the_note_on_a_key_point_without_matches_follows_the_threshold():
    summary = kpa.summarize(
        COMMENTS, key_points=["The rents are high"], judge="none", strictness="loose", progress=False
    )
    strict = summary.rethreshold(1)
    assert not summary.notes and "Almost no comment matches 'The rents are high'" in strict.notes[0]
    assert not strict.rethreshold("loose").notes


def test_codes_and_answers_that_cannot_be_counted_get_notes_that_say_why():
    comments, frame = [*COMMENTS, "dunno", *["X"] * 15, *["$10"] * 5], ["Don't know", "X", "Other", "Other drivers"]
    notes = " ".join(kpa.summarize(comments, key_points=frame, flat=True, judge="none", progress=False).notes)
    assert "20 rows hold only a number or a letter, such as 'X'" in notes
    assert "The count of \"Don't know\", 'X' may be too low" in notes and "the 21 rows" in notes
    assert "of 'Other' means little" in notes and "Almost no comment matches 'Other drivers'." in notes


def test_a_tenth_in_other_languages_gets_a_note_that_says_how_to_keep_the_changes():
    english = [f"The bus on line {number} is always late" for number in range(17)]
    german = ["Der Bus kommt immer zu spät", "Die Fahrkarten sind viel zu teuer", "Es fahren zu wenige Busse am Abend"]
    options = {"judge": "none", "progress": False}
    first = kpa.summarize(english, key_points=["Buses are late"], **options)
    assert not any("not in English" in note for note in first.notes)
    for frame, advises_a_recount in (["Buses are late"], False), (first, True):
        notes = kpa.summarize(english + german, key_points=frame, **options).notes
        [note] = [note for note in notes if note.startswith("Some comments are not in English")]
        assert ("count the earlier one again" in note) == advises_a_recount
