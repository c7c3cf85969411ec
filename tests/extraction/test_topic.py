from itertools import product

import pytest

import kpa
from kpa.coding.corpus import build_corpus
from kpa.extraction.topic import Topic
from kpa.extraction.wording import Candidate
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models

MOTION = "We should ban school uniforms"
STANCES = ["School uniforms should be banned", "School uniforms should not be banned"]
REASONS = ["School uniforms are expensive", "School uniforms prevent bullying", "School uniforms stifle creativity"]


def beyond(topic, texts, sentences=REASONS, *, subjects=False, **settings):
    models = Models(Settings(topic=topic, **settings), None, progress=False, shared=False)
    corpus = build_corpus(list(enumerate(sentences)), models.encoder, None)
    candidates = [Candidate(text, 0, text, 1, subjects) for text in texts]
    staying = Topic(topic, models.encoder, models.reader(english=True)).beyond(candidates, corpus)
    return [one.text for one in staying]


def test_a_bare_stance_is_passed_over_and_a_reason_is_not():
    assert beyond(MOTION, STANCES + REASONS) == REASONS


@pytest.mark.parametrize(
    ("topic", "claim"),
    [
        ("Battery life of a netbook", "The netbook's battery life is poor"),
        ("The city should build a new stadium", "A new stadium is too expensive"),
        ("We should abolish the right to bear arms", "The right to bear arms is a constitutional right"),
    ],
)
def test_a_claim_stays_that_adds_little_to_the_words_of_the_topic(topic, claim):
    assert beyond(topic, [claim]) == [claim]


@pytest.mark.parametrize("topic", [MOTION, "Should school uniforms be banned?", "A ban on school uniforms"])
def test_the_style_of_the_topic_makes_no_difference(topic):
    assert beyond(topic, [*STANCES, "I oppose the ban", *REASONS]) == REASONS


@pytest.mark.parametrize("topic", ["Parking", "What should change about parking?"])
def test_a_surveys_subject_is_no_motion(topic):
    wishes = ["Parking should be free", "We need more parking", "There is not enough parking"]
    assert beyond(topic, wishes) == wishes


def test_a_stance_is_known_in_another_language():
    claims = ["Schuluniformen sollten nicht verboten werden", "Schuluniformen sind zu teuer"]
    assert beyond("Sollen Schuluniformen verboten werden?", claims, model="multilingual") == claims[1:]


def test_the_topics_own_subject_is_no_theme():
    assert beyond(MOTION, ["Uniforms", "School uniform", "Bullying"], subjects=True) == ["Bullying"]


def test_a_topic_may_list_the_themes():
    sentences = ["Parking is dear", "The food is cold", "The rooms are small", "The staff are kind"]
    assert beyond("Parking, food and rooms", ["Parking", "Food"], sentences, subjects=True) == ["Parking", "Food"]


def test_a_debates_summary_gives_reasons_only():
    openings = ["", "I think ", "Honestly, ", "Overall, ", "Also, ", "Again, ", "I believe ", "Finally, "]
    comments = [opening + text for opening, text in product(openings, STANCES + REASONS)]
    summary = kpa.summarize(comments, topic=MOTION, sides="never", progress=False)
    assert sorted(point.text for point in summary.key_points) == sorted(REASONS)
