import numpy as np
import pytest

from kpa.coding.embeddings import Embeddings
from kpa.frame.settings import Settings
from kpa.matching.matcher import BiMatcher
from kpa.pipeline.models import Models

TEXTS = ["The room was hot", "Lovely staff"]


def models(known=None, **settings):
    return Models(Settings(**settings), known, progress=False, shared=False)


@pytest.mark.parametrize(
    ("model", "english", "read"),
    [
        ("default", False, "default"),
        ("multilingual", True, "multilingual"),
        ("no/such-model", True, "default"),
        ("no/such-model", False, "multilingual"),
    ],
)
def test_the_heads_are_chosen_without_loading_a_model(model, english, read):
    assert models(model=model).reader(english=english).model == read


def test_heads_read_the_default_matchers_own_embeddings_with_the_topic_left_in(monkeypatch):
    plain, with_topic = models().encoder.embed(TEXTS), models(topic="Hotel rooms")
    assert not np.allclose(with_topic.encoder.embed(TEXTS), plain, atol=0.01)
    monkeypatch.delattr(BiMatcher, "embed")
    assert np.array_equal(with_topic.reader(english=True).embed(TEXTS), plain)


def test_a_recount_with_another_matcher_encodes_nothing_for_the_heads(tiny_sbert, tmp_path, monkeypatch):
    first = models(model=str(tiny_sbert))
    own, read = first.encoder.embed(TEXTS), first.reader(english=True).embed(TEXTS)
    first.embeddings(TEXTS).write(tmp_path / "kept.npz")
    monkeypatch.delattr(BiMatcher, "embed")
    again = models(Embeddings.read(tmp_path / "kept.npz"), model=str(tiny_sbert))
    assert np.array_equal(again.encoder.embed(TEXTS), own)
    assert np.array_equal(again.reader(english=True).embed(TEXTS), read) and read.shape != own.shape
