import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file, save_file

import kpa
from benchmarks.check_set import measure
from kpa.runtime import hardware
from kpa.runtime.int8_engine import Int8Engine
from tests.hierarchy.tiny import save_nli

SENTENCES = ["it is safe", "I think it saves time", "it is late", "clearly it costs money", "it is safe"]
KEY_POINTS = ["it costs money", "it is safe"]


@pytest.fixture(autouse=True)
def private_cache(request, monkeypatch, tmp_path):
    if {"trained_bi", "trained_cross"} & set(request.fixturenames):
        monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("kind", ["bi", "cross"])
def test_a_score_depends_only_on_its_pair_topic_and_stance(kind, precision, trained_bi, trained_cross):
    folder = trained_bi if kind == "bi" else trained_cross
    matcher = kpa.Matcher.from_pretrained(folder, precision=precision)
    together = matcher.score(SENTENCES, KEY_POINTS, "We should ban cars", -1)
    alone = [[matcher.score([a], [b], "We should ban cars", -1)[0, 0] for b in KEY_POINTS] for a in SENTENCES]
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert np.abs(together - matcher.score(SENTENCES, KEY_POINTS)).max() > 1e-4
    exact = kpa.Matcher.from_pretrained(folder, precision="fp32").score(SENTENCES, KEY_POINTS, "We should ban cars", -1)
    np.testing.assert_allclose(together, exact, atol=0.1)


def test_each_distinct_text_is_encoded_once(trained_bi):
    matcher = kpa.Matcher.from_pretrained(trained_bi, precision="fp32")
    encoded = []
    embeddings = matcher.engine.network.model.encoder.get_input_embeddings()
    embeddings.register_forward_hook(lambda module, inputs, output: encoded.append(len(output)))
    matcher.score(SENTENCES * 3, KEY_POINTS)
    assert sum(encoded) == len({*SENTENCES, *KEY_POINTS})


def test_the_adapter_alone_scores_as_the_whole_model(trained_bi):
    whole, adapter = (kpa.Matcher.from_pretrained(at, precision="fp32") for at in (trained_bi, trained_bi / "adapter"))
    np.testing.assert_allclose(adapter.score(SENTENCES, KEY_POINTS), whole.score(SENTENCES, KEY_POINTS), atol=0.01)
    assert adapter.threshold == whole.threshold


def test_a_plain_sentence_encoder_scores_by_cosine_and_has_no_threshold(tiny_sbert):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(tiny_sbert), device="cpu")
    cosines = model.similarity(model.encode(SENTENCES), model.encode(KEY_POINTS)).numpy()
    matcher = kpa.Matcher.from_pretrained(tiny_sbert, precision="fp32")
    np.testing.assert_allclose(matcher.score(SENTENCES, KEY_POINTS), cosines.clip(0, 1), atol=1e-5)
    assert matcher.threshold is None


def test_somebody_elses_cross_encoder_is_refused_before_the_cache_is_asked(tiny_backbone, tmp_path, monkeypatch):
    from sentence_transformers import CrossEncoder, SentenceTransformer

    nli = str(save_nli(tiny_backbone("bert", 1), tmp_path / "nli", ("entailment", "neutral")))
    CrossEncoder(nli, device="cpu").save(str(tmp_path / "cross"), create_model_card=False)
    SentenceTransformer(nli, device="cpu").save(str(tmp_path / "encoder"), create_model_card=False)
    monkeypatch.setattr(Int8Engine, "cached", lambda *_, **__: pytest.fail("the cache was asked"))
    for folder in nli, tmp_path / "cross":
        with pytest.raises(kpa.KpaError, match=r"is a cross-encoder.*run_kpm\.py --entailment_head"):
            kpa.Matcher.from_pretrained(folder, precision="int8")
    assert kpa.Matcher.from_pretrained(tmp_path / "encoder", precision="fp32").score(["a"], ["a"]) == pytest.approx(1)


def test_texts_that_are_a_dicts_values_get_a_warning(trained_bi, caplog):
    matcher = kpa.Matcher.from_pretrained(trained_bi)
    matcher.score(["a"], dict.fromkeys(KEY_POINTS))
    assert "Only the keys" not in caplog.text
    matcher.score(["a"], {"k1": KEY_POINTS[0]})
    assert "Only the keys of key_points are read" in caplog.text


def test_empty_lists_are_scored_and_other_things_refused(trained_bi):
    matcher = kpa.Matcher.from_pretrained(trained_bi)
    assert matcher.score([], KEY_POINTS).shape == (0, 2)
    for arguments, message in [
        (("one", ["a"]), "not one string"),
        (([None], ["a"]), r"sentences\[0\]"),
        ((None, ["a"]), "sentences must be a list of strings, not None"),
        ((pd.DataFrame({"text": ["a"]}), ["b"]), "not a table. Give a column"),
        ((["a"], ["b"], float("nan")), "topic is nan"),
        ((["a"], ["b"], ["t"]), "one call for each topic"),
        ((["a"], ["b"], "t", 0), "stance"),
        ((["a"], ["b"], "t", pd.NA), "stance"),
        ((["a"], ["b"], "t", pd.Series([1, -1])), "one call for each stance"),
    ]:
        with pytest.raises(kpa.KpaError, match=message):
            matcher.score(*arguments)
    for arguments, message in [
        (([{"sentence": "a", "key_point": "b"}],), r"pairs\[0\].*two strings"),
        (([{"a", "b"}],), "two strings"),
        ((pd.DataFrame({"sentence": ["a"], "key_point": ["b"]}),), "not a table"),
        (([("a", "b")], ["t"]), "topic"),
        (([("a", "b")], "t", [1]), "stance"),
    ]:
        with pytest.raises(kpa.KpaError, match=message):
            matcher.score_pairs(*arguments)


@pytest.mark.parametrize("name", ["default", "verifier"])
def test_columns_and_arrays_score_as_lists_and_a_blank_topic_as_none(name):
    matcher, table = kpa.Matcher.from_pretrained(name), pd.DataFrame({"a": SENTENCES[:2], "b": KEY_POINTS})
    expected = matcher.score(SENTENCES[:2], KEY_POINTS)
    np.testing.assert_array_equal(matcher.score(table["a"], table["b"].to_numpy(), " ", np.int64(-1)), expected)
    assert matcher.score_pairs(table.to_numpy(), " ") == pytest.approx(expected.diagonal())


@pytest.mark.parametrize("name", ["default", "verifier"])
def test_half_an_emoji_is_read_as_a_question_mark(name):
    cut, marked = kpa.Matcher.from_pretrained(name).score(["Nice \ud83d", "Nice ?"], KEY_POINTS)
    np.testing.assert_array_equal(cut, marked)


def test_damaged_newer_and_absent_models_are_named(trained_bi, tmp_path):
    folder = shutil.copytree(trained_bi, tmp_path / "model")
    weights, config = folder / "model.safetensors", folder / "config.json"
    save_file({name: tensor * torch.nan for name, tensor in load_file(weights).items()}, weights)
    with pytest.raises(kpa.KpaError, match="NaN scores"):
        kpa.Matcher.from_pretrained(folder).score(["a"], ["b"])
    weights.write_bytes(b"cut short")
    with pytest.raises(kpa.KpaError, match="Could not load the model"):
        kpa.Matcher.from_pretrained(folder)
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format_version": 99}))
    with pytest.raises(kpa.KpaError, match=r"format version 99.*Upgrade"):
        kpa.Matcher.from_pretrained(folder)
    for content in "[]", '{"format_version": "1"}':
        config.write_text(content)
        with pytest.raises(kpa.KpaError, match="not a model's config"):
            kpa.Matcher.from_pretrained(folder)
    with pytest.raises(kpa.KpaError, match="neither a folder nor a Hub id"):
        kpa.Matcher.from_pretrained(tmp_path / "absent")


@pytest.mark.parametrize(("native", "expected"), [(True, "bf16"), (False, "fp32")])
def test_bf16_runs_only_where_it_is_native(native, expected, trained_bi, monkeypatch):
    monkeypatch.setattr(hardware, "has_gpu", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    exact = kpa.Matcher.from_pretrained(trained_bi, precision="fp32").score(SENTENCES, KEY_POINTS)
    for asked in ("auto", "bf16"):
        matcher = kpa.Matcher.from_pretrained(trained_bi, precision=asked)
        error = np.abs(matcher.score(SENTENCES, KEY_POINTS) - exact).max()
        assert (matcher.engine.precision, error > 0) == (expected, native)
        assert error < 0.1


def test_the_default_model_tells_opposites_apart():
    matcher = kpa.Matcher.from_pretrained()
    sentences = ["Our room was spotless.", "Our room was filthy.", "Breakfast was served late."]
    matched = matcher.score(sentences, ["The room was clean", "The room was dirty"]) >= matcher.threshold
    assert matched.tolist() == [[True, False], [False, True], [False, False]]


def test_the_default_model_beats_its_untrained_encoder_away_from_debates(data_dir):
    models = ("default", "sentence-transformers/all-MiniLM-L6-v2")
    trained, untrained = (measure(kpa.Matcher.from_pretrained(name), data_dir("comments"))["mean"] for name in models)
    assert trained > untrained


@pytest.mark.parametrize("name", ["default", "accurate"])
def test_a_shipped_model_takes_a_request_for_its_complaint_and_not_for_its_opposite(name):
    matcher = kpa.Matcher.from_pretrained(name)
    scores = matcher.score(
        ["Property taxes are too high", "The room was clean"], ["Lower property taxes", "Dirty room"]
    )
    assert (scores >= matcher.threshold).tolist() == [[True, False], [False, False]]


def test_once_cached_the_default_model_runs_without_torch():
    kpa.Matcher.from_pretrained(precision="int8")
    program = "import kpa, sys; kpa.Matcher.from_pretrained(precision='int8').score(['a'], ['b'])"
    program += "; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


@pytest.mark.parametrize("model", ["trained_bi", "trained_cross"])
def test_pairs_score_as_in_the_matrix(request, model):
    matcher = kpa.Matcher.from_pretrained(request.getfixturevalue(model), precision="fp32")
    sentences, key_points = ["it is safe", "I think it costs money"], ["it saves time", "it costs money"]
    expected = matcher.score(sentences, key_points, "Free buses", 1).diagonal()
    assert matcher.score_pairs(zip(sentences, key_points, strict=True), "Free buses", 1) == pytest.approx(expected)
    assert matcher.score_pairs([]).shape == (0,)
    with pytest.raises(kpa.KpaError, match="two strings"):
        matcher.score_pairs(sentences)
