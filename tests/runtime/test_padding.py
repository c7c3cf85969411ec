"""On a GPU a batch holds several lengths."""

from dataclasses import replace

import numpy as np
import pytest

from kpa.hierarchy.scorers.networks import load_classifier, similarity_network
from kpa.matching.bundle import ModelBundle, load_encoder
from kpa.matching.config import BiEncoderConfig
from kpa.matching.models import BiEncoder
from kpa.matching.sbert import sbert_network
from kpa.runtime.torch_engine import TorchEngine
from tests.hierarchy.tiny import save_nli

TEXTS = ["it is safe", "", "as we all know by now, it costs money", "trams"]


def assert_one_padded_batch_gives_the_same(network, inputs):
    sizes = []

    def forward(**tensors):
        sizes.append(len(tensors["input_ids"]))
        return network.forward(**tensors)

    engine = TorchEngine(replace(network, forward=forward), "fp32")
    alone = engine.run(inputs)
    engine.pads = True
    np.testing.assert_allclose(engine.run(inputs), alone, atol=1e-4)
    assert sizes == [1, 1, 1, 1, 4]


@pytest.mark.parametrize("pooling", ["cls", "avg_last"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlnet"])
def test_a_matcher_ignores_padding(kind, pooling, tiny_backbone):
    encoder, tokenizer = load_encoder(tiny_backbone(kind))
    model = BiEncoder(
        BiEncoderConfig(encoder_config=encoder.config, pooling=pooling, attn_implementation="eager"), encoder
    )
    assert_one_padded_batch_gives_the_same(ModelBundle(model, tokenizer).network(), TEXTS)


def test_sentence_encoders_ignore_padding(tiny_sbert):
    assert_one_padded_batch_gives_the_same(sbert_network(tiny_sbert), TEXTS)
    assert_one_padded_batch_gives_the_same(similarity_network(str(tiny_sbert), None, 64), TEXTS)


def test_a_scorer_of_pairs_ignores_padding(tiny_backbone, tmp_path):
    network = load_classifier(save_nli(tiny_backbone(), tmp_path)).network(64)
    assert_one_padded_batch_gives_the_same(network, [(text, "it saves time") for text in TEXTS])
