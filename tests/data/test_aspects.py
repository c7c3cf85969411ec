import pytest

from kpa.data.aspects import NO_OPINION, Aspect, Mention

ROOMS = Aspect(["rooms *"], near=["hotel"], theme=["Rooms"], positive=["Good rooms"], negative=["Bad rooms"])


@pytest.mark.parametrize(
    ("mentions", "theme_good_bad"),
    [
        ([Mention("staff", "positive")], [0, 0, 0]),
        ([Mention("rooms size", "negative")], [1, 0, 1]),
        ([Mention("rooms size", "negative"), Mention("rooms view", "positive")], [1, 1, 1]),
        ([Mention("rooms size")], [1, -1, -1]),
        ([Mention("rooms size", "positive", certain=False)], [-1, -1, 0]),
        ([Mention("rooms size", NO_OPINION, certain=False)], [-1, 0, 0]),
        ([Mention("hotel", "positive")], [-1, -1, 0]),
        ([Mention("hotel", "positive"), Mention("rooms size", "negative")], [1, -1, 1]),
        ([Mention("hotel", certain=False), Mention("rooms size", "negative")], [1, 0, 1]),
    ],
)
def test_what_the_annotation_cannot_rule_out_is_undecided(mentions, theme_good_bad):
    marks = ROOMS.marks(mentions)
    assert [marks.get(code.code, 0) for code in ROOMS.codes()] == theme_good_bad
