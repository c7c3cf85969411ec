"""The shipped heads and networks of sides. They were trained on texts like these, and on none of them."""

from dataclasses import replace

import numpy as np
import pytest

from kpa.coding.corpus import build_corpus, with_questions_read, with_sentiment
from kpa.coding.reader import shipped_head
from kpa.coding.sentiment import CLASSES, HEAD, Sentiment
from kpa.coding.sides import NO_SIDE
from kpa.frame.settings import Settings
from kpa.matching.names import matcher_folder
from kpa.pipeline.models import Models
from kpa.runtime.loading import fingerprint


@pytest.fixture(scope="module")
def models():
    return Models(Settings(), None, progress=False, shared=False)


@pytest.fixture(scope="module")
def corpus_of(models):
    def build(text, rating=None):
        corpus = build_corpus([(0, text)], models.encoder, [rating])
        return with_sentiment(corpus, Sentiment(models.reader(english=True), models.sides_network(english=True)), {})

    return build


def side_of(corpus):
    return corpus.side_name(corpus.sides[0])


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Signage could be better", "negative"),
        ("The rooms are a bit on the small side", "negative"),
        ("The room was very hot", "negative"),
        ("Improve the buses", "negative"),
        ("We need more bike lanes", "negative"),
        ("Nothing, the staff are great", "positive"),
        ("The driver couldn't have been kinder", "positive"),
        ("There is no fridge in the room", "negative"),
        ("No sick pay", "negative"),
        ("No hidden fees", "positive"),
        ("Nothing was good", "negative"),
        ("There is a fridge in the room", None),
        ("Sound quality", None),
        ("The balcony", None),
        ("This hotel is 🔥", "positive"),
        ("The new menu is 👎", "negative"),
        ("A bigger locker would have been nice", "negative"),
        ("Please make this in navy!", "negative"),
        ("The handle came off in the first week", "negative"),
        ("They fixed it the same afternoon", "positive"),
        ("Really like it, just wish it had a timer", None),
        ("We arrived on a Tuesday", None),
        ("The room was small but very clean", None),
    ],
)
def test_a_sentence_is_praise_or_complaint_or_on_no_side(corpus_of, text, side):
    assert side_of(corpus_of(text)) == side


@pytest.mark.parametrize(
    ("text", "lacks"),
    [
        ("The shower was broken", [False, True]),
        ("The staff were wonderful", [True, False]),
        ("The room was small but very clean", [False, False]),
        ("We arrived on a Tuesday", [True, True]),
    ],
)
def test_a_sentence_is_in_doubt_for_each_side_that_it_has_nothing_of(corpus_of, text, lacks):
    assert [corpus_of(text).doubt(side)[0] > 0.5 for side in ("negative", "positive")] == lacks


@pytest.mark.parametrize("text", ["The balcony", "The balcony.", "駐車場。"])
def test_a_bare_subject_leaves_its_side_open(corpus_of, text):
    corpus = replace(corpus_of(text), sides=np.array([NO_SIDE]))
    assert corpus.doubt("positive") == corpus.doubt("negative") == 0.5


def test_the_network_reads_a_shouted_sentence_as_the_calm_one(models):
    text = "The driver couldn't have been kinder"
    calm, shouted = models.sides_network(english=True).logits([text, text.upper()])
    assert shouted.tolist() == calm.tolist()


def test_a_rating_settles_a_doubtful_sentence_and_not_a_plain_one(corpus_of):
    def sides(text):
        return [side_of(corpus_of(text, rating)) for rating in ("positive", "negative")]

    assert sides("The curry was very spicy") == ["positive", "negative"]
    assert sides("The shower was broken") == ["negative", "negative"]


def test_a_clause_has_its_own_side_unless_a_stance_gave_the_sentence_one(corpus_of, models):
    sentence, clauses = "The room was small but very clean", ["The room was small", "very clean"]
    corpora = corpus_of(sentence), build_corpus([(0, sentence)], models.encoder, ["pro"])
    found = [list(map(corpus.side_name, corpus.sides_of(clauses, [0, 0]))) for corpus in corpora]
    assert found == [["negative", "positive"], ["pro", "pro"]]


def test_the_english_network_overrules_a_head_that_is_sure_and_reads_no_other_language(corpus_of, models):
    head, german = Sentiment(models.reader(english=True)), ["Wir sind am Dienstag mit dem Zug angekommen"]
    both = Sentiment(head.reader, models.sides_network(english=True))
    assert (both.chances(german) == head.chances(german)).all()
    misread = "The room was very confortable"
    corpus = corpus_of(misread)
    assert head.values([misread]) < 0 and corpus.side_name(corpus.sides_of([misread], [0])[0]) == "positive"


def test_a_plain_verdict_is_a_clearer_wording_than_a_fact_and_what_has_no_side_is_none(models):
    sentiment = Sentiment(models.reader(english=True), models.sides_network(english=True))
    texts = ["The service is terrible", "A bigger locker would have been nice", "Good food but rude staff"]
    verdict, fact, both = sentiment.clearness(texts, plainly=True)
    assert verdict > 0.9 > 0.7 > fact >= both == 0
    assert sentiment.clearness(texts, plainly=False) == pytest.approx([1, 1, 0], abs=0.15)


def test_in_a_large_file_the_network_reads_only_the_least_sure(models, monkeypatch):
    monkeypatch.setattr("kpa.coding.sentiment.MOST_ASKED", 1)
    head, texts = Sentiment(models.reader(english=True)), ["The staff were wonderful", "There is a fridge in the room"]
    both = Sentiment(head.reader, models.sides_network(english=True))
    assert (both.chances(texts) != head.chances(texts)).any(axis=1).tolist() == [False, True]


def test_reviews_have_both_sides_and_requests_do_not(models):
    sentiment = Sentiment(models.reader(english=True))
    assert sentiment.finds_both_sides(["Lovely staff", "A great view", "The bathroom was filthy"])
    assert not sentiment.finds_both_sides(["Fix the roads", "Better buses", "Keep our parks beautiful"])


@pytest.mark.parametrize(("complaints", "has_both"), [(3, True), (1, False)])
def test_a_little_praise_is_enough_among_many_complaints(models, complaints, has_both):
    facts = [f"We came on a {day}" for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")]
    texts = ["Lovely staff", *["The bathroom was filthy", "Rude manager", "Awful food"][:complaints], *facts][:7]
    assert Sentiment(models.reader(english=True)).finds_both_sides(texts) == has_both


def test_the_head_was_fitted_on_the_model_that_ships():
    """After a new `default` or `multilingual`, run `python -m kpa.training.heads sides`."""
    for model in "default", "multilingual":
        assert shipped_head(HEAD, model).encoder == fingerprint(matcher_folder(model))
    assert shipped_head(HEAD, "default").classes == shipped_head(HEAD, "multilingual").classes == CLASSES


@pytest.fixture(scope="module")
def sides_under(models):
    """The sides of the texts, each of which answers the question."""
    sentiment = Sentiment(models.reader(english=True), models.sides_network(english=True))

    def read(question, texts, rating=None, headings=None):
        rows = len(texts)
        corpus = build_corpus(list(enumerate(texts)), models.encoder, [rating] * rows, [question] * rows, headings)
        corpus = with_questions_read(corpus, Sentiment(sentiment.reader))
        return list(with_sentiment(corpus, sentiment, {}).sentence_sides())

    return read


SUBJECTS = ["The food", "Parking", "The pool", "Check-in", "The towels", "The lift"]


@pytest.mark.parametrize(
    ("question", "side"),
    [
        ("What did you like most about the hotel?", "positive"),
        ("What did you like least about the hotel?", "negative"),
        ("How could we make the hotel better?", "negative"),
        ("Why did you give the hotel that score?", None),
        ("What did you think of the hotel?", None),
        ("", None),
    ],
)
def test_a_bare_subject_takes_the_side_that_its_question_asks_for(sides_under, question, side):
    assert sides_under(question, SUBJECTS)[0] == side


def test_plain_praise_stays_praise_under_a_question_that_asks_for_faults(sides_under):
    sides = sides_under("What could the hotel improve?", [*SUBJECTS, "Nothing, the staff are great"])
    assert sides == ["negative"] * len(SUBJECTS) + ["positive"]


@pytest.mark.parametrize(("subjects", "complaints", "side"), [(1, 1, "positive"), (1, 3, None), (3, 3, "positive")])
def test_a_question_is_not_believed_if_many_answers_go_the_other_way(sides_under, subjects, complaints, side):
    texts = SUBJECTS * subjects + ["The room was filthy"] * complaints
    assert sides_under("What did you like most about the hotel?", texts)[0] == side


def test_a_heading_outweighs_the_question_and_a_rating_weakens_it(sides_under):
    question = "What did you like least about the hotel?"
    assert sides_under(question, SUBJECTS, headings=[1, 0, 0, 0, 0, 0])[:2] == ["positive", "negative"]
    assert sides_under(question, SUBJECTS, "negative")[0] == "negative"
    assert sides_under(question, SUBJECTS, "positive")[0] is None


def test_the_multilingual_head_reads_questions_in_other_languages():
    sentiment = Sentiment(
        Models(Settings(model="multilingual"), None, progress=False, shared=False).reader(english=False)
    )
    questions = [
        "Was hat Ihnen am Hotel am besten gefallen?",
        "¿Qué podríamos mejorar en el hotel?",
        "Pourquoi cette note ?",
    ]
    assert sentiment.asked_for(["Parking"] * 3, questions, [1] * 3).tolist() == [1, -1, 0]
