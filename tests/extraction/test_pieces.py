import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.extraction.phrases import shared_phrases
from kpa.extraction.pieces import all_pieces, find_pieces
from kpa.text.casing import Casing


def letters(text):
    return [character for character in text.replace("İ", "i").casefold() if character.isalnum()]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Please ", "FIX ", "the ", "I-35 ", "roads", ", ", " and ", "(now)", "!", "İ", "電気"]),
        min_size=1,
    ).map("".join)
)
def test_a_key_point_is_an_unbroken_piece_changed_only_in_case_and_punctuation(sentence):
    for candidate in [*find_pieces([sentence]), *shared_phrases([sentence] * 2, 100)]:
        assert "".join(letters(Casing([]).tidy(candidate.text))) in "".join(letters(sentence))


@pytest.mark.parametrize(
    ("sentence", "wording"),
    [
        ("First aid kits are missing.", "First aid kits are missing"),
        ("Second hand books cost too much", "Second hand books cost too much"),
        ("Plus sizes sell out", "Plus sizes sell out"),
        ("Overall quality is poor", "Overall quality is poor"),
        ("So many buses are late", "So many buses are late"),
        ("I feel very unsafe", "I feel very unsafe"),
        ("First, fix the roads please!", "fix the roads"),
        ("So the buses are late…", "the buses are late"),
        ("I think that fares are high", "fares are high"),
        ("😡 Fares are too high 😡", "Fares are too high"),
        ("・街灯を増やす、", "街灯を増やす"),
        ('"Deluxe" rooms are tiny.', '"Deluxe" rooms are tiny'),
        ("Rooms are hardly “deluxe”.", "Rooms are hardly “deluxe”"),
        ('Rooms are hardly "deluxe."', 'Rooms are hardly "deluxe."'),
        ("'Free' wifi costs extra", "'Free' wifi costs extra"),
        ("(Some) buses are late", "(Some) buses are late"),
        ('"The kids\' pool is dirty."', "The kids' pool is dirty"),
        ('"The "spa" was shut"', 'The "spa" was shut'),
        ("Aber die Busse sind voll", "die Busse sind voll"),
        ("但是加班太多", "加班太多"),
        ("Mais ônibus", "Mais ônibus"),
        ("¡Más trenes!", "Más trenes"),
        ("किराया ज़्यादा है।", "किराया ज़्यादा है"),
    ],
)
def test_only_words_that_add_nothing_are_trimmed(sentence, wording):
    assert [candidate.text for candidate in find_pieces([sentence]) if candidate.is_whole] == [wording]


def test_a_clause_knows_where_it_was_cut():
    _, *clauses = find_pieces(["Buses are late, fares are high and seats are dirty"])
    assert [(piece.before, piece.text, piece.after) for piece in clauses] == [
        ("", "Buses are late", ","),
        (",", "fares are high", "and"),
        ("and", "seats are dirty", ""),
    ]


@pytest.mark.parametrize("ending", ["", " café"])
def test_a_phrase_is_shared_within_pauses_and_knows_its_neighbours(ending):
    sentences = ["Cost of living, rent" + ending, "The cost of living is high", "Living rent"]
    phrases = {phrase.text.lower(): phrase for phrase in shared_phrases(sentences, 100)}
    assert phrases.keys() == {"cost", "of", "living", "rent", "cost of", "of living", "cost of living"}
    whole = phrases["cost of living"]
    assert (whole.before, whole.after, whole.uses) == ({"": 1, "the": 1}, {"": 1, "is": 1}, 2)


@pytest.mark.parametrize(
    ("sentences", "found"),
    [
        (["Umwelt- und Tierschutz", "Umwelt-, Klima- oder Tierschutz"], {"Tierschutz"}),
        (["Better pre- and post-natal care", "Better pre-/after-school care"], {"Better", "care"}),
        (["Traffic- fix it", "Traffic- awful", "Less traffic"], {"Traffic"}),
    ],
)
def test_half_a_word_is_no_phrase(sentences, found):
    assert {phrase.text for phrase in shared_phrases(sentences, 100)} == found


def test_a_japanese_phrase_holds_whole_runs_of_one_script():
    sentences = [
        "再生可能エネルギーが高い",
        "再生可能エネルギー",
        "電気代を下げて",
        "電気代",
        "バスが遅い",
        "バスの本数",
    ]
    found = {phrase.text for phrase in shared_phrases(sentences, 100)}
    assert {"再生可能エネルギー", "電気代", "バス"} <= found
    assert found.isdisjoint({"電", "気代", "可能"})


def test_a_chinese_phrase_may_start_at_any_character():
    assert "房租" in {phrase.text for phrase in shared_phrases(["这里房租太贵", "降低房租"], 100)}


def test_a_korean_noun_is_one_phrase_whatever_its_particle():
    assert "구내식당" in {phrase.text for phrase in shared_phrases(["구내식당이 비싸요", "구내식당은 좁아요"], 100)}


def test_a_space_parts_clauses_where_words_have_none():
    assert "绩效考核不公平" in {piece.text for piece in find_pieces(["影响工作效率 绩效考核不公平"])}


@pytest.mark.parametrize(
    ("language", "sentence", "wordings"),
    [
        ("es", "Y luego no quedaba comida", ["no quedaba comida"]),
        ("es", "Además de caro es lento", ["Además de caro es lento"]),
        ("fr", "Mais le bus est plein", ["le bus est plein"]),
        ("fr", "En plus des retards", ["En plus des retards"]),
        ("pt", "Mais ônibus à noite", ["Mais ônibus à noite"]),
        ("pt", "A entrega foi lenta", ["A entrega foi lenta"]),
        ("pl", "A na pomoc czekało się długo", ["na pomoc czekało się długo"]),
        ("nl", "Enkele treinen zijn vies", ["Enkele treinen zijn vies"]),
        ("ja", "ただ、ベルトが固い", ["ベルトが固い", "ベルトが固い"]),
        ("ja", "またがりにくい", ["またがりにくい"]),
        ("zh", "不过网速很慢", ["网速很慢"]),
        ("es", "Y además no quedaba comida", ["no quedaba comida"]),
    ],
)
def test_a_word_that_only_leads_in_is_trimmed_in_its_own_language(language, sentence, wordings):
    assert [piece.text for piece in all_pieces([sentence], language)] == wordings


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("zh", "不过敏"),
        ("zh", "但愿能修好"),
        ("pl", "Do tego lekarza nie wrócę"),
        ("pl", "I love this place"),
        ("ru", "К тому же врачу не попасть"),
        ("fr", "Car scolaire trop cher"),
        ("fr", "Le chauffeur du car était très désagréable"),
        ("es", "Creo que no"),
        ("es", "Porque no contestan nunca?"),
        ("nl", "Maar één kassa open"),
        ("tr", "Ancak iki kasa açık"),
        ("nl", "Want to cancel my order"),
        ("nl", "Er is elke ochtend maar één toilet open"),
        ("de", "Das Essen war aber leider völlig kalt"),
    ],
)
def test_a_word_that_only_looks_like_a_conjunction_stays(language, sentence):
    assert [piece.text for piece in all_pieces([sentence], language)] == [sentence]


def test_a_cut_in_another_language_has_its_english_name():
    _, *clauses = find_pieces(["Le bus est propre mais il est lent et il est cher"], "fr")
    assert [(piece.before, piece.text, piece.after) for piece in clauses] == [
        ("", "Le bus est propre", "but"),
        ("but", "il est lent", "and"),
        ("and", "il est cher", ""),
    ]


def test_a_set_phrase_of_the_file_is_not_cut():
    sentences = [f"{who} has the right to keep and bear arms" for who in ("Everyone", "Nobody", "A citizen")]
    assert all(piece.is_whole for piece in find_pieces(sentences))
    assert not all(piece.is_whole for piece in find_pieces(sentences[1:]))


def test_two_words_of_which_one_mostly_stands_apart_are_no_set_phrase():
    sentences = [f"The {what} was dirty and the staff were rude" for what in ("room", "lobby", "pool")]
    sentences += [f"The {what} was the best" for what in ("view", "bed", "bar")]
    assert "The room was dirty" in {piece.text for piece in find_pieces(sentences)}
