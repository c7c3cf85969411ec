from unicodedata import normalize

import pytest

from kpa.text.accents import Accents


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_bare_word_is_as_doubtful_as_others_accent_it(form):
    said = ["Más trenes", "más autobuses", "MÁS vías", "Mas trenes", "Vias nuevas"]
    accents = Accents(normalize(form, text) for text in said)
    texts = ["Mas trenes", "Mas vias", normalize(form, "Más vias"), "Trenes", "Never said", ""]
    assert accents.chances_of_none_missing(texts) == [1 / 4, 1 / 8, 1, 1, 1, 1]


def test_the_marks_of_other_scripts_are_no_accents():
    accents = Accents(["ガス", "カス", "काम", "कम", "버스"])
    assert accents.chances_of_none_missing(["カス", "कम", "버스"]) == [1, 1, 1]


def test_a_short_word_is_no_misspelling_of_its_accented_twin():
    assert Accents(["Rien à redire", "Proche à pied"]).chances_of_none_missing(["Il n'y a pas de parking"]) == [1]
