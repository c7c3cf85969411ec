import numpy as np
import pytest
from sentence_transformers import SentenceTransformer

from kpa import Matcher
from kpa.matching.bundle import ModelBundle, load_encoder
from kpa.matching.config import BiEncoderConfig
from kpa.matching.models import BiEncoder
from kpa.matching.pooling import POOLINGS
from tests.hub.stand_in import USER

TEXTS = ["it is safe", "a text that is far too long for a model that reads sixteen tokens"]


@pytest.mark.parametrize(("backbone", "pooling"), [*(("bert", name) for name in POOLINGS), ("xlnet", "cls")])
def test_an_export_gives_the_same_embeddings(tiny_backbone, command, tmp_path, backbone, pooling):
    encoder, tokenizer = load_encoder(tiny_backbone(backbone))
    config = BiEncoderConfig(encoder_config=encoder.config, pooling=pooling, max_length=16)
    ModelBundle(BiEncoder(config, encoder), tokenizer).save(tmp_path / "ours")
    command("export", tmp_path / "ours", "--out", tmp_path / "plain")
    ours = Matcher.from_pretrained(tmp_path / "ours", precision="fp32").embed(TEXTS)
    np.testing.assert_allclose(SentenceTransformer(str(tmp_path / "plain")).encode(TEXTS), ours, atol=1e-5)
    assert not any("kpa" in file.read_text() for file in (tmp_path / "plain").rglob("*.json"))


def test_a_pushed_export_scores_by_its_card_as_the_original_does(hub, command, trained_bi, run_example, tmp_path):
    command("export", trained_bi / "adapter", "--out", tmp_path / "from-adapter")
    command("export", trained_bi, "--out", tmp_path / "plain")
    command("push", tmp_path / "plain", "plain")
    example = run_example(hub.repo("plain").files()["README.md"].decode())
    assert example["MODEL"] == f"{USER}/plain"
    ours = Matcher.from_pretrained(trained_bi, precision="fp32")
    np.testing.assert_allclose(example["scores"], ours.score(example["sentences"], example["key_points"]), atol=1e-4)
    from_adapter = SentenceTransformer(str(tmp_path / "from-adapter")).encode(TEXTS)
    np.testing.assert_allclose(from_adapter, ours.embed(TEXTS), atol=5e-3)  # adapters are in half precision


def test_export_refuses_a_cross_encoder_and_a_folder_in_use(command, refusal, trained_bi, trained_cross, tmp_path):
    assert "--architecture bi" in refusal(command, "export", trained_cross, "--out", tmp_path)
    assert "already holds a model" in refusal(command, "export", trained_bi, "--out", trained_bi)
