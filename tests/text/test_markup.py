import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kpa.text.markup import Cleaned, clean_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('<P class="x">Too <b>slow</b></P>', "\nToo slow\n"),
        ("One<br/>two&lt;br /&gt;three", "One\ntwo\nthree"),
        ("It&#39;s &quot;fine&quot; &amp; isn&amp;#x27;t caf&eacute;", "It's \"fine\" & isn't café"),
        ("<style>p {color: red}</style><!-- note --><a href='x?a=1&b=2'>Link</a>", "Link"),
        ("**Parking** is [b]dear[/b]", "Parking is dear"),
        ("Park\u00ading\u200b", "Parking"),
    ],
)
def test_markup_is_removed(text, shown):
    assert clean_text(text) == shown


@pytest.mark.parametrize("text", ["a<b and c>d", "I <3 it", "Dear <name>", "R&D; B&B", "x?a=1&copy=2", "sh** f**k"])
def test_what_only_looks_like_markup_stays(text):
    assert clean_text(text) == text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<p>", "</b>", "&amp; ", "&#39;", "&nbsp;", "bus", " ", "é", "< "])), st.data())
def test_any_piece_of_the_clean_text_leads_back_to_its_source(pieces, data):
    source = "".join(pieces) + "."
    cleaned = Cleaned.of(source)
    start = data.draw(st.integers(0, len(cleaned.text) - 1))
    end = data.draw(st.integers(start + 1, len(cleaned.text)))
    assert clean_text(source[slice(*cleaned.source_span(start, end))]) == cleaned.text[start:end]


@pytest.mark.parametrize(
    "text",
    ["Más energía, sí", "It’s slow—fix it", "Größere Züge", "Très bien, voilà", "Очень шумно", "家賃が高い", "Late 😡"],
)
@pytest.mark.parametrize("misread_as", ["cp1252", "latin-1"])
def test_garbled_letters_are_restored(text, misread_as):
    garbled = "".join(bytes([byte]).decode(misread_as, "ignore") or chr(byte) for byte in text.encode())
    assert clean_text(garbled) == text
    assert clean_text(f"<b>{garbled}</b>, café") == f"{text}, café"


@pytest.mark.parametrize(
    "text", ["Kein „Spaß“ mehr", "La «\xa0liberté\xa0» d'abord", "ATÉ AMANHÃ", "Un café…", "2×½ h"]
)
def test_what_only_looks_garbled_stays(text):
    assert clean_text(text) == text


def test_a_restored_sentence_leads_back_to_its_garbled_source():
    source = "MÃ¡s trenes. EstÃ¡ muy caro aquÃ\xad"
    cleaned = Cleaned.of(source)
    assert source[slice(*cleaned.source_span(12, len(cleaned.text)))] == "EstÃ¡ muy caro aquÃ\xad"
