"""What trains a verifier: an entailment head, hard pairs and mixed-in sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

import kpa
from kpa.data.groups import Group
from kpa.data.mixing import CREDITS, TRAINING_SETS
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.mixture import mixed_in
from kpa.training.kpm.pairs import hard_pairs, training_pairs

PAIRS = [("it is safe", "it costs money"), ("clearly it saves time", "it saves time")]


@pytest.fixture(scope="module")
def nli(tiny_backbone, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("nli"), AutoTokenizer.from_pretrained(tiny_backbone("roberta"))
    sizes = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
    positions = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
    config = AutoConfig.for_model(
        "deberta-v2", vocab_size=len(tokenizer), num_attention_heads=2, initializer_range=0.3, **sizes, **positions
    )
    config.id2label = {0: "entailment", 1: "not_entailment"}
    torch.manual_seed(0)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_an_entailment_head_starts_as_its_nli_model_whole_or_as_an_adapter(nli, run_kpm, tiny_sbert, tmp_path):
    flags = ["--architecture", "cross", "--entailment_head", "--lora_rank", 2, "--learning_rate", 0, "--max_steps", 1]
    run_kpm(tmp_path, "--model_name_or_path", nli, "--miner", tiny_sbert, *flags)
    model, tokenizer = AutoModelForSequenceClassification.from_pretrained(nli), AutoTokenizer.from_pretrained(nli)
    expected = [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(-1)[0, 0].item() for pair in PAIRS]
    for folder in tmp_path, tmp_path / "adapter":
        assert kpa.Matcher.from_pretrained(folder, precision="fp32").score_pairs(PAIRS) == pytest.approx(
            expected, abs=2e-3
        )
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == 2


def test_a_reranker_starts_as_itself_with_the_key_point_as_its_query(tiny_backbone, run_kpm, tmp_path):
    start, tokenizer = tmp_path / "reranker", AutoTokenizer.from_pretrained(tiny_backbone("roberta"))
    config = AutoConfig.from_pretrained(tiny_backbone("roberta"), num_labels=1, initializer_range=0.3)
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    model.save_pretrained(start)
    tokenizer.save_pretrained(start)
    flags = ["--architecture", "cross", "--entailment_head", "--learning_rate", 0, "--max_steps", 1]
    run_kpm(tmp_path / "run", "--model_name_or_path", start, "--languages", "de", "ja", *flags)
    expected = [model(**tokenizer(*pair[::-1], return_tensors="pt")).logits.sigmoid().item() for pair in PAIRS]
    matcher = kpa.Matcher.from_pretrained(tmp_path / "run", precision="fp32")
    assert matcher.score_pairs(PAIRS) == pytest.approx(expected, abs=1e-4)
    assert matcher.languages == ("de", "ja")
    assert "these languages: de, ja" in (tmp_path / "run/README.md").read_text()


def test_an_entailment_head_warns_that_it_takes_no_other_pooling(nli, run_kpm, tmp_path, capsys):
    flags = ["--architecture", "cross", "--entailment_head", "--pooling", "avg_last", "--max_steps", 1]
    run_kpm(tmp_path, "--model_name_or_path", nli, *flags)
    assert "--pooling avg_last has no effect" in capsys.readouterr().err


def test_an_adapter_leaves_out_frozen_layers_but_scores_alike_and_can_start_a_deeper_run(run_kpm, tmp_path):
    def layers(run):
        return {
            name.split(".layer.")[1][0]
            for name in load_file(run / "adapter/adapter_model.safetensors")
            if "lora" in name
        }

    flags = ["--architecture", "bi", "--lora_rank", 2, "--do_predict", "false"]
    first = run_kpm(tmp_path / "first", *flags, "--frozen_layers", 2)
    assert layers(first) == {"2", "3"}
    whole, alone = (kpa.Matcher.from_pretrained(one, precision="fp32") for one in (first, first / "adapter"))
    assert alone.score_pairs(PAIRS) == pytest.approx(whole.score_pairs(PAIRS), abs=1e-3)
    for frozen, expected in (1, {"1", "2", "3"}), (3, {"2", "3"}):
        start = ["--init_adapter", first / "adapter", "--frozen_layers", frozen]
        assert layers(run_kpm(tmp_path / str(frozen), *flags, *start)) == expected


def test_a_run_may_start_from_an_earlier_adapter(trained_bi, run_kpm, tmp_path):
    flags = ["--architecture", "bi", "--use_topic", "--learning_rate", 0, "--max_steps", 1]
    run_kpm(tmp_path, *flags, "--lora_rank", 4, "--init_adapter", trained_bi / "adapter")
    before, after = (kpa.Matcher.from_pretrained(run / "adapter").score_pairs(PAIRS) for run in (trained_bi, tmp_path))
    assert after == pytest.approx(before, abs=1e-4)


def test_hard_pairs_are_labelled_and_mostly_rank_high():
    scores, labels = -np.arange(200.0)[:, None].repeat(10, axis=1), np.zeros((200, 10), int)
    labels[0] = -1
    rows = hard_pairs(scores, labels, 50, np.random.default_rng(0))[:, 0]
    assert (len(rows), rows.min()) == (50, 1)
    assert np.median(rows) < 20


def test_a_teacher_softens_labelled_pairs_and_labels_the_undecided(trained_cross):
    texts, key_points = zip(*PAIRS, strict=True)
    group = Group(
        "We should ban cars", -1, dict(enumerate(texts)), dict(enumerate(key_points)), np.array([[1, 0], [-1, 0]])
    )
    assert [pair.label for pair in training_pairs([group], LossArguments(), 0)] == [1, 0, 0]
    (a, b), (c, d) = kpa.Matcher.from_pretrained(trained_cross).score(texts, key_points, "We should ban cars", -1)
    taught = training_pairs([group], LossArguments(teacher=str(trained_cross), teacher_weight=0.25), 0)
    assert [pair.label for pair in taught] == pytest.approx([0.75 + a / 4, b / 4, c, d / 4], abs=0.01)


def test_a_foreign_group_keeps_its_labels_beside_one_that_is_taught(trained_cross):
    texts, key_points = zip(*PAIRS, strict=True)
    group = Group(None, None, dict(enumerate(texts)), dict(enumerate(key_points)), np.array([[1, 0], [-1, 0]]))
    loss = LossArguments(teacher=str(trained_cross))
    alone, both = (
        training_pairs(groups, loss, 0) for groups in ([group], [replace(group, beyond_teacher=True), group])
    )
    assert [pair.label for pair in both] == [1, 0, 0, *(pair.label for pair in alone)]
    assert [pair.label for pair in training_pairs([replace(group, beyond_teacher=True)], loss, 0)] == [1, 0, 0]


def test_key_points_are_quoted_from_a_subjects_english_texts_and_scored_by_the_teacher(trained_cross, tiny_sbert):
    def group(topic, *texts, **options):
        return Group(topic, None, dict(enumerate(texts)), {"k": "Other"}, np.zeros((len(texts), 1), np.int8), **options)

    town = ["The buses are always late.", "Rents are too high.", "We need more parks.", "The buses never come."]
    groups = [group("Town", *town[:2]), group("Town", *town[2:]), group("Town", "Zu laut.", beyond_teacher=True)]
    groups.append(group("Hotel", "The beds are hard."))  # too few texts for a key point
    loss = LossArguments(teacher=str(trained_cross), miner=str(tiny_sbert), quoted_key_points=True, topic_dropout=0)
    quoted = [pair for pair in training_pairs(groups, loss, 0) if pair.key_point != "Other"]
    (key_point,) = {pair.key_point for pair in quoted}
    assert key_point.lower() in " ".join(town).lower()
    assert sorted((pair.argument, pair.topic) for pair in quoted) == [(text, "Town") for text in sorted(town)]
    scores = kpa.Matcher.from_pretrained(trained_cross).score([pair.argument for pair in quoted], [key_point], "Town")
    assert [pair.label for pair in quoted] == pytest.approx(scores[:, 0], abs=0.01)
    with pytest.raises(kpa.KpaError, match="--teacher"):
        LossArguments(quoted_key_points=True, miner="default")


def test_a_set_is_capped_by_whole_groups():
    sizes = [len(group.arguments) for group in mixed_in(["written_answers:100"])]
    assert sum(sizes[:-1]) < 100 <= sum(sizes)
    with pytest.raises(kpa.KpaError, match="NAME:N"):
        mixed_in(["written_answers:many"])


def test_every_set_has_its_credit():
    assert CREDITS.keys() == TRAINING_SETS.keys()
