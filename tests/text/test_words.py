import pytest

from kpa.text.words import count_words, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Fix I-35, please!", ["fix", "i", "please"]),
        ("सड़कें खराब हैं।", ["सड़कें", "खराब", "हैं"]),
        ("交通太堵了。WiFi很慢", ["交通", "太堵", "了", "wifi", "很慢"]),
        ("Cafe\u0301 straße", ["cafe\u0301", "straße"]),
    ],
)
def test_words_are_whole_in_any_script(text, words):
    assert words_of(text) == words


def test_length_counts_numbers_and_pairs_of_unspaced_characters():
    assert [count_words(text) for text in ("Open at 9", "सड़कें खराब हैं।", "交通太堵")] == [3, 3, 2]
