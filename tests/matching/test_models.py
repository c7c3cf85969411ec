import numpy as np
import pytest
import torch

import kpa
from kpa.matching.policies import POLICIES
from kpa.matching.pooling import POOLINGS
from kpa.matching.topic import with_topic
from kpa.training.kpm.arguments import ModelArguments
from kpa.training.kpm.building import build_bundle
from kpa.training.kpm.scoring import matcher_in_memory

SENTENCES = ["it is safe", "as we all know by now, it saves time and much more", "no"]


def cross_encoder(folder, pooling):
    torch.manual_seed(0)  # for its new head
    return build_bundle(ModelArguments(str(folder), architecture="cross", pooling=pooling), torch.device("cpu"))


@pytest.mark.parametrize("pooling", POOLINGS)
@pytest.mark.parametrize("kind", ["bert", "roberta", "albert", "xlnet"])
def test_a_score_is_the_same_padded_in_training_alone_and_after_saving(tiny_backbone, kind, pooling, tmp_path):
    bundle = cross_encoder(tiny_backbone(kind), pooling)
    padded = bundle.tokenizer(SENTENCES, ["it costs money"] * 3, padding=True, return_tensors="pt")
    expected = bundle.model.eval()(**padded).logits.softmax(dim=-1)[:, 1].detach().numpy()
    assert np.ptp(expected) > 1e-3
    matcher = matcher_in_memory(bundle, "fp32")
    alone = [matcher.score([sentence], ["it costs money"])[0, 0] for sentence in SENTENCES]
    np.testing.assert_allclose(alone, expected, atol=1e-5)
    bundle.save(tmp_path)
    loaded = kpa.Matcher.from_pretrained(tmp_path, precision="fp32")
    np.testing.assert_allclose(loaded.score(SENTENCES, ["other", "it costs money"])[:, 1], expected, atol=1e-5)


@pytest.mark.parametrize(("kind", "position"), [("bert", 0), ("xlnet", -1)])
def test_cls_pooling_reads_the_pretrained_encoders_class_token(tiny_backbone, kind, position):
    from transformers import AutoModel

    bundle = cross_encoder(tiny_backbone(kind), "cls")
    tokens = bundle.tokenizer("it is safe", "no", return_tensors="pt")
    assert tokens["input_ids"][0, position] == bundle.tokenizer.convert_tokens_to_ids("[CLS]")
    expected = AutoModel.from_pretrained(tiny_backbone(kind))(**tokens).last_hidden_state[:, position]
    torch.testing.assert_close(bundle.model.eval().pool(**tokens), expected)


@pytest.mark.parametrize(("name", "expected"), [("cls", 5), ("avg_last", 10), ("avg_2ndlast", 8), ("avg_sumlast4", 28)])
def test_poolings_read_the_right_layers_and_skip_padding(name, expected):
    layers = [layer * torch.tensor([[[1.0], [3.0], [99.0]]]) for layer in range(1, 6)]
    assert POOLINGS[name].pool(layers, torch.tensor([[1, 1, 0]]), False).item() == expected


def test_a_pooling_too_deep_for_the_backbone_is_refused(tiny_backbone):
    with pytest.raises(kpa.KpaError, match="--pooling avg_sumlast4 needs 4 layers, and this backbone has 1"):
        cross_encoder(tiny_backbone("bert", 1), "avg_sumlast4")


@pytest.mark.parametrize(
    ("topic", "stance", "expected"),
    [
        ("We should ban cars", 1, "We should ban cars. X"),
        ("We should ban cars", -1, "We should not ban cars. X"),
        ("This island is a good place.", -1, "This island is not a good place. X"),
        ("A car that is old should be banned", -1, "A car that is old should not be banned. X"),
        ("We should not ban cars", -1, "We should ban cars. X"),
        ("We shouldn't ban cars", -1, "Against: We shouldn't ban cars. X"),
        ("Is remote work good?", -1, "Against: Is remote work good? X"),
        ("Free buses", 1, "For: Free buses. X"),
        ("Free buses", None, "Free buses. X"),
        (None, -1, "X"),
    ],
)
def test_the_topic_is_stated_as_the_side_would_say_it(topic, stance, expected):
    assert with_topic("X", topic, stance) == expected


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("threshold", [[1, 1, 1], [0, 1, 0], [0, 0, 0]]),
        ("best_match", [[1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        ("best_match_threshold", [[1, 0, 0], [0, 1, 0], [0, 0, 0]]),
        ("dual_threshold", [[1, 1, 0], [1, 1, 0], [0, 0, 0]]),
    ],
)
def test_policies(policy, expected):
    scores = np.array([[0.9, 0.8, 0.7], [0.4, 0.6, 0.1], [0.1, 0.35, 0.45]])
    assert POLICIES[policy](scores, 0.5, 0.3).tolist() == expected
