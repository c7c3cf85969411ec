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
