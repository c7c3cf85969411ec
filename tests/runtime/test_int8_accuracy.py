"""int8 against fp32, on tiny random networks built like the multilingual judge and editor."""

import json

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from kpa.extraction.editor import CLASSES
from kpa.matching.bundle import ModelBundle, load_encoder
from kpa.matching.loading import load_model
from kpa.runtime.adapters import add_adapter, save_adapter
from kpa.runtime.classifiers import load_classifier, untrained_network
from kpa.runtime.folders import shipped_folder
from kpa.training.kpm.entailment import entailment_cross_encoder
from tests.conftest import OPENINGS, REASONS

# A token is about a letter, so the last reaches past the relative positions that are kept.
TEXTS = [*(opening + reason for opening in OPENINGS for reason in REASONS), "trams and buses are too slow in the dark"]


@pytest.fixture
def base(tiny_backbone, tmp_path, monkeypatch):
    """The mDeBERTa of both, shrunk. As published, it has all its positions and is in half precision."""
    monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))
    judge = json.loads((shipped_folder("model_cards") / "kpm-multilingual-verifier/config.json").read_text())
    tokenizer = AutoTokenizer.from_pretrained(tiny_backbone("bert", 1))
    sizes = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 64, "vocab_size": len(tokenizer)}
    sizes |= {"num_hidden_layers": 2, "num_attention_heads": 2, "position_buckets": 256, "max_relative_positions": -1}
    config = AutoConfig.for_model(**judge["encoder_config"] | sizes | {"initializer_range": 0.2})
    torch.manual_seed(0)
    AutoModelForSequenceClassification.from_config(config).half().save_pretrained(tmp_path / "base")
    tokenizer.save_pretrained(tmp_path / "base")
    return str(tmp_path / "base")


def assert_agree(int8, fp32):
    """The bar is relative to how much the texts' results differ, so that a constant result can't pass."""
    assert 0 < np.abs(int8 - fp32).max() < 0.35 * fp32.std(axis=0).mean()


def test_the_multilingual_judges_architecture_agrees(base, tmp_path):
    encoder, tokenizer = load_encoder(base)
    model = entailment_cross_encoder(base, None, encoder, encoder_config=encoder.config)
    ModelBundle(model, tokenizer).save(tmp_path / "judge")
    pairs = [(text, reason) for text in TEXTS for reason in REASONS]
    assert_agree(*(load_model(tmp_path / "judge", None, at).engine.run(pairs) for at in ("int8", "fp32")))


def test_the_multilingual_editors_architecture_agrees(base, tmp_path):
    save_adapter(add_adapter(untrained_network(base, None, CLASSES).model, 2, ["classifier"]), tmp_path, base, None)
    assert_agree(*(load_classifier(tmp_path, CLASSES, at).run(TEXTS) for at in ("int8", "fp32")))
