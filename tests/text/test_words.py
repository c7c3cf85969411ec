import pytest

from kpa.text.words import count_words, stems_of, words_of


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


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("運賃", "電車の運賃が高い"),
        ("運賃", "電車運賃が高い"),
        ("タクシー", "夜のタクシー代"),
        ("房租", "这里的房租太高"),
        ("임대료", "임대료가 너무 비싸요"),
        ("Fares", "運賃 the fare"),
    ],
)
def test_a_word_has_its_stems_wherever_it_stands(word, text):
    assert set() < stems_of(word) <= stems_of(text)


def test_no_stem_joins_a_japanese_word_to_its_particle():
    assert stems_of("電車の運賃") == {"電車", "の", "運賃"}
