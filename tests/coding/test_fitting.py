"""Heads on made-up embeddings, in which a sentence is the sum of its words."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from kpa.coding import fitting
from kpa.coding.corpus import build_corpus
from kpa.coding.encoder import CosineScale
from kpa.coding.fitting import Fitter
from kpa.coding.heads import ANALYST, Answer, Head
from kpa.coding.judges import LANGUAGE_MODEL
from kpa.coding.teaching import ROUNDS, spread, taught

WORDS = ["bus", "airport", "rent", "park", "late", "slow", "dear", "big", "old", "new", "far", "wet"]
SENTENCES = [f"{a} {b} {c}" for at, a in enumerate(WORDS[:4]) for b in WORDS[at + 1 :] for c in WORDS[4:] if b != c]


def embed(texts, label=None):
    counts = np.array([[text.split().count(word) for word in WORDS] for text in texts], np.float32) + 0.01
    return counts / np.linalg.norm(counts, axis=1, keepdims=True)


def fitter_of(sentences=SENTENCES, has_judge=True, questions=None):
    encoder = SimpleNamespace(embed=embed)
    corpus = build_corpus(list(enumerate(sentences)), encoder, None, questions)
    return Fitter(corpus, encoder, CosineScale(12, -6, 0.5, 0.5), has_judge=has_judge)


class Rule:
    name = "rule"

    def __init__(self, accepts):
        self.accepts, self.cases = accepts, []

    def __call__(self, cases):
        self.cases += cases
        return np.array([self.accepts(case) for case in cases], float)


def matched(fitter, head):
    return {text for text, logit in zip(fitter.corpus.texts, fitter.logits(head.weights), strict=True) if logit >= 0}


def test_without_answers_a_head_is_the_matcher():
    fitter = fitter_of(has_judge=False)
    expected = 12 * fitter.corpus.embeddings @ embed(["bus late"])[0] - 6
    np.testing.assert_allclose(fitter.logits(fitter.fit(Head("bus late"))), expected, atol=1e-3)


def test_a_few_dozen_answers_teach_that_a_detail_is_needed():
    fitter, judge = fitter_of(), Rule(lambda case: case.sentence.startswith("bus airport"))
    head = Head("bus bus airport")
    assert len(matched(fitter, Head("", weights=fitter.fit(head)))) > 50
    (head,) = taught([head], [None], fitter, judge)
    assert matched(fitter, head) == {text for text in SENTENCES if text.startswith("bus airport")}
    assert len({case.sentence for case in judge.cases}) == len(judge.cases) == sum(ROUNDS)


@pytest.mark.parametrize(("name", "chance", "asked"), [("rule", 0.5, 80), ("rule", 0, 40), (LANGUAGE_MODEL, 0.5, 40)])
def test_a_wording_that_leaves_much_in_doubt_is_asked_about_more(name, chance, asked):
    judge = Rule(lambda case: chance)
    judge.name = name
    taught([Head("rent")], [None], fitter_of([f"rent {number}" for number in range(300)]), judge)
    assert len(judge.cases) == asked


def test_a_language_model_is_asked_no_more_than_its_notice_says():
    judge = Rule(lambda case: "rent" in case.sentence)
    judge.name = LANGUAGE_MODEL + "tiny"
    taught([Head("rent")], [None], fitter_of(), judge, thorough=True)
    assert len(judge.cases) == sum(ROUNDS)


def test_an_unanswered_case_is_not_stored():
    (head,) = taught([Head("rent")], [None], fitter_of(), Rule(lambda case: 1 if "old" in case.sentence else np.nan))
    assert {answer.text.count("old") for answer in head.answers} == {1}


def test_one_text_may_match_under_one_question_and_not_under_another():
    texts, questions = SENTENCES * 2, ["Good?"] * len(SENTENCES) + ["Bad?"] * len(SENTENCES)
    fitter = fitter_of(texts, questions=questions)
    (head,) = taught(
        [Head("rent")], [None], fitter, Rule(lambda case: "rent" in case.sentence and case.question == "Bad?")
    )
    assert set(np.array(fitter.corpus.questions)[fitter.logits(head.weights) >= 0]) == {"Bad?"}


def test_the_fit_is_the_mode_that_a_general_optimiser_finds():
    generator = np.random.default_rng(0)
    features, prior = generator.normal(size=(12, 5)), generator.normal(size=12)
    answers = [Answer("", float(number % 2), ANALYST, sentences=("a", "b")) for number in range(6)]

    def cost(weights):
        none = (1 - expit(prior + features @ weights)).reshape(6, 2).prod(axis=1)
        likelihoods = np.where(np.arange(6) % 2, 1 - none, none)
        return weights @ weights / 2 - fitting.TRUST[ANALYST] * np.log(likelihoods).sum()

    assert cost(fitting._posterior(features, prior, answers)) == pytest.approx(
        minimize(cost, np.zeros(5)).fun, abs=0.05
    )


@pytest.mark.parametrize("size", [0, 1, 7, 20, 5000])
def test_questions_are_spread_from_the_best_down_and_never_repeat(size):
    places = spread(-np.arange(size), 20).tolist()
    assert places == sorted(set(places))
    assert (len(places), places[:1]) == (min(size, 20), [0][:size])
