import pytest

from kpa.text.casing import Casing


@pytest.mark.parametrize("text", ["The U.S. should help", "U.S.A. first", "Move to D.C"])
def test_initials_keep_their_capitals(text):
    assert Casing(["Well, it's a pity", "We'd pick option c or u"]).tidy(text) == text


@pytest.mark.parametrize(
    ("text", "tidied"), [('"free" wifi is slow', '"Free" wifi is slow'), ("5am buses", "5am buses"), ("(é)", "(É)")]
)
def test_the_capital_comes_after_an_opening_mark(text, tidied):
    assert Casing([]).tidy(text) == tidied


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("Lectures don ' t cover it", "Lectures don't cover it"),
        ("It does n’t fit", "It doesn’t fit"),
        ("The hotel 's bar", "The hotel's bar"),
        ("Size 's' is tight", "Size 's' is tight"),
        ("The 't-shirt' shrank", "The 't-shirt' shrank"),
        ("The 'small' room", "The 'small' room"),
    ],
)
def test_a_contraction_that_was_cut_apart_is_joined(text, tidied):
    assert Casing([]).tidy(text) == tidied


def test_a_letter_that_names_something_keeps_its_capital():
    tidy = Casing(["We build a park", "It is a terminal"]).tidy
    assert list(map(tidy, ["Terminal A is crowded", "Build A Park", "BUILD A PARK"])) == [
        "Terminal A is crowded",
        "Build a park",
        "Build a park",
    ]


def test_a_shouted_part_of_a_sentence_teaches_no_spelling():
    tidy = Casing(["I have ordered several times and the QUALITY AND SERVICE IS great", "It has USB HDMI ports"]).tidy
    assert [tidy("SERVICE"), tidy("the quality is good"), tidy("hdmi")] == ["Service", "The quality is good", "HDMI"]


def test_an_acronym_keeps_its_capitals_at_the_start_and_alone():
    tidy = Casing(["AC", "PAY", "WAR", "A pity", "Not much", "Pay is low", "Please fix it", "It is too hot"]).tidy
    texts = ["AC", "VPN is slow", "PAY", "IT", "IT needs staff", "FIX IT", "OA系统太难用了"]
    assert list(map(tidy, texts)) == ["AC", "VPN is slow", "Pay", "IT", "IT needs staff", "Fix it", "OA系统太难用了"]
    assert Casing(["HSBC", "Lloyds", "Barclays"]).tidy("HSBC") == "HSBC"
    assert Casing(["PAY", "MORE BUSES"]).tidy("PAY") == "Pay"
    assert tidy("STOP THE WAR") == "Stop the war"


def test_turkish_keeps_its_two_letters_i_apart():
    tidy = Casing(["Kaldırımlar çok kötü", "Su yok"]).tidy
    assert [tidy("KAPI KIRIK, SU KESİLİYOR"), tidy("içme suyu")] == ["Kapı kırık, su kesiliyor", "İçme suyu"]
