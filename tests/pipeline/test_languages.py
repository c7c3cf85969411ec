"""The shipped multilingual models, loaded once. They run in fp32, since making their int8 copies takes far longer."""

from pathlib import Path

import pandas as pd
import pytest

import kpa
from kpa.extraction.headings import theme_candidates
from kpa.extraction.wording import point_candidates
from kpa.frame.result import own_rows, subtree_rows
from kpa.frame.settings import Settings
from kpa.pipeline.extracting import POOR
from kpa.pipeline.models import Models
from kpa.text.casing import Casing
from tests.remembering import remember_engines

CASES = Path(__file__).parent / "cases"


def summarize(comments, **options):
    return kpa.summarize(comments, precision="fp32", progress=False, **options)


@pytest.fixture(scope="module", autouse=True)
def _engines_are_remembered():
    with pytest.MonkeyPatch.context() as patch:
        remember_engines(patch)
        yield


@pytest.fixture(scope="module")
def readers():
    settings = Settings(model="multilingual", precision="fp32")
    return Models(settings, None, progress=False, shared=False).readers("de")


@pytest.mark.parametrize(
    ("whole", "worse"),
    [
        ("Die Züge sind überfüllt", "Weil die Züge überfüllt sind"),
        ("Die Züge sind überfüllt", "Bei allen Zügen"),
        ("Los trenes van muy llenos", "Cuando los trenes van llenos"),
        ("Les trains sont bondés", "Ils sont bondés"),
        ("電車が混んでいる", "電車が混んでいるので"),
        ("Die Wartezeiten verkürzen", "Die Wartezieten verkürzen"),
        ("Mejorar el alumbrado público", "Mejorar el alumbardo público"),
        ("Les trottoirs sont trop étroits", "Les trottoirs sont tropétroits"),
    ],
)
def test_a_fragment_or_a_slip_reads_worse_in_other_languages_too(readers, whole, worse):
    quality = {one.text: one.quality for one in point_candidates([whole, worse], Casing([]), readers)}
    assert quality[worse] < quality[whole] / 2


@pytest.mark.parametrize("vague", ["現実的な対策", "日本政府は", "Planeta"])
def test_a_piece_that_the_editor_finds_vague_is_no_heading(readers, vague):
    quality = {one.text: one.quality for one in point_candidates([vague, "Reciclaje"], Casing([]), readers)}
    assert quality[vague] < POOR < quality["Reciclaje"]


def test_the_spelling_with_accents_wins_among_points_and_among_themes(readers):
    sentences = [f"{start} {end}" for start in ("Usar", "Fomentar") for end in ("energía solar", "energia solar")]
    points = {one.text: one.quality for one in point_candidates(sentences, Casing([]), readers)}
    themes = {one.text: one.quality for one in theme_candidates(sentences, (), Casing([]), readers)}
    assert points["Usar energia solar"] < 0.7 * points["Usar energía solar"]
    assert themes.get("energia solar", 0) < 0.7 * themes["energía solar"]


def test_in_other_languages_a_request_or_a_bare_fact_has_its_side():
    said = {
        "Das Personal war sehr freundlich": "positive",
        "Das Essen war ausgezeichnet": "positive",
        "La habitación es preciosa": "positive",
        "Nie mam żadnych zastrzeżeń": "positive",
        "Das Bad war schmutzig": "negative",
        "Ein Wasserkocher im Zimmer wäre schön gewesen": "negative",
        "Seguimos esperando la factura": "negative",
        "Przydałoby się więcej leżaków": "negative",
        "Nous étions trois adultes": None,
        "Bel hôtel, dommage pour le bruit": None,
    }
    frame = pd.DataFrame({"text": ["The bathroom is dirty"], "side": "negative"})
    summary = summarize(list(said), judge="none", scorer="bininc", key_points=frame)
    assert list(summary.sentence_sides) == list(said.values())


def test_opposite_wishes_stand_apart_in_another_language():
    ban = ["Hunde am Strand verbieten", "Hunde sollten am Strand verboten sein", "Bitte keine Hunde am Strand"]
    ban += ["Hunde gehören nicht an den Strand", "Der Strand sollte hundefrei sein", "Verbietet Hunde am Strand"]
    allow = ["Hunde am Strand erlauben", "Hunde sollten am Strand erlaubt sein", "Öffnet den Strand für Hunde"]
    allow += ["Lasst Hunde das ganze Jahr an den Strand", "Wir wollen mit unseren Hunden an den Strand dürfen"]
    others = ["Wir brauchen mehr Busse", "Es sollten mehr Busse fahren", "Bitte die Schlaglöcher reparieren"]
    summary = summarize([*ban, *allow, *others])
    for wish, own in (ban, set(range(6))), (allow, set(range(6, 11))):
        [found] = [point for point in summary.key_points if point.text.lower() in "|".join(wish).lower()]
        assert found.parent_id is None
        assert own_rows(summary)[found.id] <= own
        assert found.comments >= len(own) - 1


def test_a_file_may_mix_languages():
    summary = summarize(CASES / "mixed-languages.txt")
    buses, tickets, seats = {*range(6), 18, 19, 24}, {*range(6, 12), 20, 21, 25}, {*range(12, 18), 22, 23, 26}
    assert sorted(subtree_rows(summary), key=min) == [buses, tickets, seats]
    assert "multilingual model was used" in summary.notes[0]
