"""On a GPU, a model that uses kernels downloads code from the Hub when it runs, and fails without a connection."""

from transformers import PreTrainedModel

from kpa.hierarchy.scorers.networks import load_classifier
from kpa.matching.bundle import load_bundle, load_encoder
from kpa.matching.sbert import sbert_network
from kpa.runtime.classifiers import untrained_network
from tests.hierarchy.tiny import save_nli


def test_no_model_is_loaded_with_kernels(tiny_backbone, tiny_sbert, trained_bi, tmp_path):
    models = {
        "encoder": load_encoder(tiny_backbone())[0],
        "matcher": load_bundle(trained_bi).model,
        "adapter": load_bundle(trained_bi / "adapter").model,
        "sentence encoder": sbert_network(tiny_sbert).model,
        "scorer": load_classifier(save_nli(tiny_backbone(), tmp_path)).model,
        "editor": untrained_network(str(tiny_backbone()), None, ["good", "bad"]).model,
    }
    uses = {
        name: {part.use_kernels for part in model.modules() if isinstance(part, PreTrainedModel)}
        for name, model in models.items()
    }
    assert uses == {name: {False} for name in models}
