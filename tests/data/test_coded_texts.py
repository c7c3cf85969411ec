import pytest

from kpa.data.coded_texts import Code, CodedFrame, CodedText, cut, deal
from kpa.data.groups import with_description

CODES = [Code("a", "theme", ["A0", "A1", "A2"]), Code("b", "theme", ["B0", "B1"])]


def frame_of(count, codes=CODES):
    texts = [CodedText(str(number), f"text {number}", {"a": number % 2}) for number in range(count)]
    return CodedFrame("town", "Why?", codes, texts)


def test_each_group_shows_the_next_label_from_a_different_start_for_each_code():
    shown = [list(group.key_points.values()) for group in deal(frame_of(6), 3)]
    assert shown == [["A0", "B1"], ["A1", "B0"], ["A2", "B1"]]


@pytest.mark.parametrize("count", [0, 1, 2, 200, 201, 455])
@pytest.mark.parametrize("divide", [cut, lambda frame: deal(frame, 3)])
def test_every_text_lands_in_one_group_with_its_labels(divide, count):
    groups = divide(frame_of(count))
    rows = [row for group in groups for row in zip(group.arguments.values(), group.labels.tolist(), strict=True)]
    assert sorted(rows) == sorted((f"text {number}", [number % 2, 0]) for number in range(count))
    assert all(0 < len(group.arguments) <= 200 for group in groups)


def test_cutting_leaves_out_long_texts():
    texts = [CodedText(str(words), "word " * words, {}) for words in (0, 35, 36)]
    (group,) = cut(CodedFrame("town", "Why?", CODES, texts))
    assert list(group.arguments) == ["town 35"]


def test_about_half_of_the_labels_show_their_description_and_the_same_in_every_run():
    frame = frame_of(3, [Code(str(number), "theme", ["Pay"], description="wages") for number in range(100)])
    first, second = ([text for group in deal(frame, 3) for text in group.key_points.values()] for _ in range(2))
    assert first == second
    assert set(first) == {"Pay", "Pay: wages"}
    assert 120 < first.count("Pay") < 180


@pytest.mark.parametrize(
    ("label", "description", "text"),
    [
        ("Transport", "Roads and buses", "Transport: Roads and buses"),
        ("Roads", "roads and buses", "roads and buses"),
        ("Car", "Careless drivers", "Car: Careless drivers"),
        ("Pay (low)", "Pay (low) or late", "Pay (low) or late"),
        ("Roads", " ", "Roads"),
    ],
)
def test_a_description_follows_its_label_unless_it_begins_with_it(label, description, text):
    assert with_description(label, description) == text
