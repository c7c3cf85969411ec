from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import expit
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from kpa import KpaError, build_hierarchy
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.matching.matcher import Matcher
from kpa.runtime.deberta import SPAN, narrow_positions
from tests.hierarchy.tiny import LABELS, save_nli

TEXTS = ["cold fries", "poor food", "it is loud in here", "rude staff", "bad service"]


@pytest.fixture
def nli(tiny_backbone, tmp_path):
    return save_nli(tiny_backbone("bert"), tmp_path)


@pytest.mark.parametrize(
    ("labels", "place"),
    [(LABELS, 1), (("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), 2), (("not_entailment", "entailment"), 1)],
)
def test_nli_is_the_probability_that_the_row_entails_the_column(tiny_backbone, tmp_path, labels, place):
    folder = save_nli(tiny_backbone("bert"), tmp_path, labels)
    inputs = AutoTokenizer.from_pretrained(folder)(TEXTS[0], TEXTS[2], return_tensors="pt")
    expected = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits.softmax(-1)[0, place]
    assert load_text_scorer(folder, "fp32")(TEXTS)[0, 2] == pytest.approx(expected.item(), abs=1e-5)


def test_a_model_with_no_entailment_label_is_refused(tiny_backbone, tmp_path):
    with pytest.raises(KpaError, match=r"no entailment label.*'sad', 'glad'"):
        load_text_scorer(save_nli(tiny_backbone("bert"), tmp_path, ("sad", "glad")), "fp32")


def test_a_later_format_is_refused(nli):
    ScorerConfig(format_version=99).write(Path(nli))
    with pytest.raises(KpaError, match="Upgrade kpa"):
        load_text_scorer(nli)


def test_only_the_most_similar_key_points_are_read_whatever_their_order(nli):
    ScorerConfig(similarity_model=nli, neighbours=2, similarity_weight=3.0).write(Path(nli))
    scorer = load_text_scorer(nli, "fp32")
    scores, embeddings = scorer(TEXTS), scorer.similarity.run(TEXTS)
    nearest = np.argsort(-embeddings @ embeddings.T)[:, :3]
    assert [set(np.flatnonzero(row)) for row in scores] == list(map(set, nearest))
    assert np.array_equal(scorer(TEXTS[::-1]), scores[::-1, ::-1])
    assert [scorer(texts).tolist() for texts in ([], ["a"], ["a", "a"])] == [[], [[1]], [[1, 1], [1, 1]]]


def test_a_shipped_matcher_can_give_the_cosine(nli):
    ScorerConfig(similarity_model="default", entailment_weight=0.0, similarity_weight=1.0).write(Path(nli))
    embeddings = Matcher.from_pretrained(precision="fp32").embed(TEXTS[:2])
    assert load_text_scorer(nli, "fp32")(TEXTS[:2])[0, 1] == pytest.approx(expit(embeddings[0] @ embeddings[1]))


@pytest.mark.parametrize(("threshold", "clusters"), [(0.0, 1), (1.0, len(TEXTS))])
def test_build_hierarchy_uses_the_scorers_own_threshold(nli, threshold, clusters):
    ScorerConfig(threshold=threshold).write(Path(nli))
    assert len(build_hierarchy(TEXTS, scorer=nli).clusters) == clusters


def test_a_narrowed_deberta_gives_the_same_on_short_pairs_and_saves_whole(tmp_path):
    sizes = {"hidden_size": 16, "pooler_hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    attention = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
    config = AutoConfig.for_model(
        "deberta-v2", vocab_size=99, num_hidden_layers=2, initializer_range=0.5, **sizes, **attention
    )
    model = AutoModelForSequenceClassification.from_config(config).eval()
    short, long = torch.arange(SPAN)[None], torch.arange(3 * SPAN)[None]
    before = model(short).logits
    narrow_positions(model)
    assert model.deberta.encoder.rel_embeddings.num_embeddings == 2 * SPAN
    assert torch.allclose(model(short).logits, before, atol=1e-4)
    model.save_pretrained(tmp_path)
    saved = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    assert torch.allclose(saved(long).logits, model(long).logits, atol=1e-4)
