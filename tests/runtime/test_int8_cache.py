import errno
import logging
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kpa import KpaError, Matcher
from kpa.matching.bundle import ModelBundle
from kpa.matching.config import BiEncoderConfig
from kpa.matching.models import BiEncoder
from kpa.runtime.folders import cache_folder
from kpa.runtime.int8_engine import Int8Engine


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("KPA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def embed(model):
    return Matcher.from_pretrained(model, precision="int8").embed(["it is safe"])


def test_a_damaged_copy_is_made_again(tiny_sbert, cache, caplog):
    whole = embed(tiny_sbert)
    (folder,) = cache.glob("int8/*")
    graph, tokenizer = folder / "model.onnx", folder / "tokenizer.json"
    damages = [
        lambda: graph.write_bytes(graph.read_bytes()[:1000]),
        lambda: graph.write_bytes(b""),
        lambda: tokenizer.write_bytes(b""),
        lambda: next(folder.glob("*.weights")).write_bytes(b"cut short"),
        lambda: (weights := next(folder.glob("*.weights"))).write_bytes(weights.read_bytes()[:-5000] + bytes(5000)),
        lambda: (graph.unlink(), tokenizer.unlink()),
    ]
    for damage in damages:
        damage()
        np.testing.assert_array_equal(embed(tiny_sbert), whole)
    assert caplog.text.count("is damaged") == len(damages)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_read_only_cache_serves_what_it_holds_and_otherwise_names_the_way_out(tiny_sbert, trained_bi, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    whole = embed(tiny_sbert)
    monkeypatch.setattr(Path, "mkdir", refuse)  # permissions would not stop root
    np.testing.assert_array_equal(embed(tiny_sbert), whole)
    with pytest.raises(KpaError, match=r"Read-only file system.*KPA_CACHE"):
        embed(trained_bi)


def test_making_a_copy_removes_only_copies_that_are_long_unused(tiny_sbert, trained_bi, cache):
    embed(tiny_sbert)
    (used,) = cache.glob("int8/*")
    unused, mine = (Path(shutil.copytree(used, used.with_name(name))) for name in (f"{'0' * 24}-1", "mine"))
    for folder in used, unused, mine:
        os.utime(folder, (0, 0))
    embed(tiny_sbert)
    embed(trained_bi)
    assert [folder.exists() for folder in (used, unused, mine)] == [True, False, True]


def test_a_vocabulary_is_stored_in_half_precision_only_where_that_loses_nothing(tiny_backbone, cache, tmp_path):
    tokenizer, encoder = (kind.from_pretrained(tiny_backbone("bert", 1)) for kind in (AutoTokenizer, AutoModel))
    table, found = encoder.get_input_embeddings().weight, []
    table.data = table.data.half().float()
    for name in "half", "full":
        ModelBundle(BiEncoder(BiEncoderConfig(encoder_config=encoder.config), encoder), tokenizer).save(tmp_path / name)
        embedding = embed(tmp_path / name)
        [file] = cache.glob("int8/*/*.weights")
        found.append((embedding, file.stat().st_size))
        shutil.rmtree(cache)
        table.data[tokenizer.mask_token_id, 0] = 0.1  # which half precision can't hold
    (half, smaller), (full, larger) = found
    assert np.array_equal(half, full) and larger - smaller == 2 * table.numel()


def test_converting_a_deberta_shows_no_warning(tiny_backbone, tmp_path, caplog, monkeypatch):
    tokenizer = AutoTokenizer.from_pretrained(tiny_backbone("bert", 1))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}
    encoder = AutoModel.from_config(AutoConfig.for_model("deberta-v2", vocab_size=len(tokenizer), **sizes))
    config = BiEncoderConfig(encoder_config=encoder.config, attn_implementation="eager")
    ModelBundle(BiEncoder(config, encoder), tokenizer).save(tmp_path / "model")
    monkeypatch.setattr(logging.getLogger("transformers"), "handlers", [caplog.handler])
    assert embed(tmp_path / "model").shape == (1, 16)
    assert not [record.message for record in caplog.records if record.levelno >= logging.WARNING]


def test_every_file_of_a_copy_is_as_readable_as_any_other(tiny_sbert, cache, tmp_path):
    embed(tiny_sbert)
    (tmp_path / "plain").touch()
    assert {file.stat().st_mode for file in cache.glob("int8/*/*")} == {(tmp_path / "plain").stat().st_mode}


def test_copies_share_a_tokenizer_and_each_cuts_texts_to_its_own_length(tiny_sbert, cache):
    embed(tiny_sbert)
    (folder,) = cache.glob("int8/*")
    longer, shorter = Int8Engine(folder), Int8Engine(folder)
    assert longer.max_length == Matcher.from_pretrained(tiny_sbert, precision="fp32").engine.max_length
    shorter.max_length = 4
    whole, start = longer.run(["it is safe", "it is"])
    assert longer.tokenizer is shorter.tokenizer
    assert not np.array_equal(whole, start)
    assert np.array_equal(shorter.run(["it is safe"])[0], start)
    assert np.array_equal(longer.run(["it is safe"])[0], whole)
    assert (longer.truncated, shorter.truncated) == (set(), {"it is safe"})


def test_a_tilde_in_the_caches_name_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("KPA_CACHE", "~/copies")
    assert cache_folder("int8") == Path.home() / "copies" / "int8"
