"""Other people's sentence-transformers models."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from transformers import AutoTokenizer

from kpa import KpaError, Matcher
from kpa.matching.sbert import Fusion
from kpa.training.kpm.arguments import ModelArguments
from kpa.training.kpm.building import build_bundle

TEXTS = ["it is safe", "I think it saves time", " Clearly it costs money! ", ""]
PROMPT = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
CPU = torch.device("cpu")


@pytest.fixture
def save(tiny_backbone, tmp_path, monkeypatch):
    monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))

    def save(pooling="mean", *, include_prompt=True, dense=False, dtype=torch.float32, **options):
        backbone = str(tiny_backbone("bert", 1))
        torch.manual_seed(0)
        if pooling == "static":
            steps = [modules.StaticEmbedding(AutoTokenizer.from_pretrained(backbone), embedding_dim=32)]
        else:
            steps = [modules.Transformer(backbone), modules.Pooling(32, pooling, include_prompt)]
        steps += [modules.Dense(32, 8)] * dense
        model = SentenceTransformer(modules=[*steps, modules.Normalize()], device="cpu", **options)
        model.to(dtype).save(str(tmp_path / "model"), create_model_card=False)
        return tmp_path / "model"

    return save


@pytest.mark.parametrize(
    "options",
    [
        PROMPT,
        {**PROMPT, "include_prompt": False},
        {"pooling": "cls", "dense": True, "dtype": torch.float16},
        {"dtype": torch.bfloat16, "truncate_dim": 8},
        {"pooling": "static"},
        {"pooling": "static", "dense": True, "dtype": torch.float16, **PROMPT},
    ],
)
def test_embeddings_are_the_librarys_own(save, options):
    folder = save(**options)
    own = SentenceTransformer(str(folder), device="cpu").float().encode(TEXTS, normalize_embeddings=True)
    for precision, error in ("fp32", 1e-5), ("int8", 0.03), ("int8", 0.03):  # the last is from the cache
        np.testing.assert_allclose(Matcher.from_pretrained(folder, precision=precision).embed(TEXTS), own, atol=error)


def test_fusion_uses_the_prompt_unless_its_classifier_was_trained_without(save):
    folder = save(**PROMPT)
    model = SentenceTransformer(str(folder), device="cpu")
    for as_encoded, prompt in (True, None), (False, ""):
        fused = Fusion(folder, CPU, as_encoded=as_encoded).of_pairs([tuple(TEXTS[:2])])
        np.testing.assert_allclose(fused[0], model.encode(TEXTS[:2], prompt=prompt).ravel(), atol=1e-5)


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_training_starts_from_the_models_own_embeddings(save, pooling, caplog):
    folder = save(pooling)
    bundle = build_bundle(ModelArguments(str(folder)), CPU)
    ours = bundle.model.eval()(**bundle.tokenizer(TEXTS, padding=True, return_tensors="pt")).detach()
    np.testing.assert_allclose(ours, SentenceTransformer(str(folder), device="cpu").encode(TEXTS), atol=1e-5)
    assert "Training starts" not in caplog.text


def test_training_says_what_it_cannot_keep(save, caplog):
    build_bundle(ModelArguments(str(save("max", dense=True, **PROMPT))), CPU)
    assert "--pooling avg_last, without its Dense layer or max pooling or prompt" in caplog.text


def test_static_embeddings_are_not_trained(save):
    with pytest.raises(KpaError, match="can match but not be trained"):
        build_bundle(ModelArguments(str(save("static"))), CPU)
