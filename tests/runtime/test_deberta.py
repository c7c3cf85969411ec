import pytest
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, DebertaV2Model

from kpa.runtime.deberta import lean_attention


@pytest.mark.parametrize("kind", [DebertaV2Model, DebertaV2ForSequenceClassification])
def test_the_lean_attention_gives_the_librarys_result_and_leaves_the_model_as_it_was(kind):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    v3 = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"], "position_buckets": 8}
    model = kind(DebertaV2Config(**sizes, **v3, num_attention_heads=2, initializer_range=0.5)).eval()
    tokens, modules = torch.randint(50, (3, 21)), list(model.modules())
    with lean_attention(model):
        assert list(model.modules()) != modules
        lean = model(tokens)[0]
    assert list(model.modules()) == modules
    torch.testing.assert_close(lean, model(tokens)[0], atol=1e-4, rtol=1e-4)
