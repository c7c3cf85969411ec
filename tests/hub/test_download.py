import json

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file
from transformers import AutoModel

from kpa import KpaError, Matcher, build_hierarchy
from kpa.frame.settings import Settings
from kpa.hierarchy.scorers.config import ScorerConfig
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.matching.matcher import BiMatcher, CrossMatcher
from kpa.matching.models import BiEncoder
from kpa.pipeline.options import settings_of
from kpa.pipeline.relating import KeyPointScorer
from kpa.runtime.loading import fingerprint, model_folder, pinned_revision
from tests.hierarchy.tiny import save_nli
from tests.hub.stand_in import USER

ID = f"{USER}/mine"


def scores(name):
    matcher = Matcher.from_pretrained(name, precision="fp32")
    return matcher.score(["it is safe", "trams cost a lot"], ["it costs money"], "Free buses", -1)


@pytest.mark.parametrize("model", ["trained_bi", "trained_cross"])
def test_a_pushed_matcher_scores_as_its_folder_does(hub, command, request, model):
    folder = request.getfixturevalue(model)
    command("push", folder, ID)
    np.testing.assert_array_equal(scores(ID), scores(folder))
    assert Matcher.from_pretrained(ID).threshold == Matcher.from_pretrained(folder).threshold


def test_a_revision_is_a_branch_or_a_commit(hub, command, trained_bi, trained_cross):
    command("push", trained_bi, ID, "--revision", "bi")
    command("push", trained_cross, ID)
    assert isinstance(Matcher.from_pretrained(ID), CrossMatcher)
    for revision in "bi", hub.repo("mine").branches["bi"]:
        assert isinstance(Matcher.from_pretrained(ID, revision=revision), BiMatcher)
    with pytest.raises(KpaError, match="at revision 'absent'"):
        Matcher.from_pretrained(ID, revision="absent")


def test_the_cache_serves_when_the_hub_is_down_or_the_client_is_offline(hub, command, trained_bi, monkeypatch):
    command("push", trained_bi, ID)
    online = scores(ID)
    hub.dropped = {"info", "tree", "download"}
    np.testing.assert_array_equal(scores(ID), online)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.actions.clear()
    np.testing.assert_array_equal(scores(ID), online)
    assert not hub.actions


def test_a_model_that_is_absent_private_or_out_of_reach_gets_one_message(hub, command, trained_bi, monkeypatch):
    command("push", trained_bi, ID, "--private")
    with pytest.raises(KpaError, match=r"404.*Check the name"):
        Matcher.from_pretrained(f"{USER}/absent")
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(KpaError, match=r"401.*hf auth login"):
        Matcher.from_pretrained(ID)
    hub.dropped = {"info"}
    with pytest.raises(KpaError, match="connection"):
        Matcher.from_pretrained(ID)


def test_auto_model_loads_the_whole_model_beside_its_adapter(hub, command, trained_bi):
    command("push", trained_bi, ID)
    assert "adapter/adapter_config.json" in hub.repo("mine").files()
    model = AutoModel.from_pretrained(ID)
    assert isinstance(model, BiEncoder)
    torch.testing.assert_close(dict(model.state_dict()), load_file(trained_bi / "model.safetensors"))


@pytest.mark.parametrize("load", [Matcher.from_pretrained, AutoModel.from_pretrained])
def test_a_newer_format_is_refused(hub, command, trained_bi, load):
    command("push", trained_bi, ID)
    files = hub.repo("mine").files()
    files["config.json"] = json.dumps(json.loads(files["config.json"]) | {"format_version": 99}).encode()
    with pytest.raises(KpaError, match=r"format version 99.*Upgrade kpa"):
        load(ID)


def test_a_scorer_and_its_similarity_encoder_load_at_their_revisions(hub, command, tiny_backbone, tmp_path):
    encoder, texts = f"{USER}/encoder", ["it is safe", "it costs money"]
    command("push", tiny_backbone("bert", 1), encoder)
    first = pinned_revision(encoder, None)
    assert first == hub.repo("encoder").branches["main"]
    save_nli(tiny_backbone("bert", 1), tmp_path / "nli")
    for branch, threshold in ("merging", 0.0), ("main", 1.0):
        ScorerConfig(threshold=threshold, similarity_model=encoder, similarity_revision=first).write(tmp_path / "nli")
        command("push", tmp_path / "nli", ID, "--revision", branch)
    assert [len(build_hierarchy(texts, scorer=ID, revision=at).clusters) for at in ("merging", None)] == [1, 2]
    scorers = [KeyPointScorer.load(Settings(scorer=ID, scorer_revision=at), english=True) for at in ("merging", None)]
    assert [scorer.text.threshold for scorer in scorers] == [0, 1]
    with pytest.raises(KpaError, match="at revision 'absent'"):
        settings_of({"scorer": ID, "scorer_revision": "absent"})
    before = load_text_scorer(ID, "fp32").similarity.run(texts)
    command("push", tiny_backbone("bert", 4), encoder)
    np.testing.assert_array_equal(load_text_scorer(ID, "fp32").similarity.run(texts), before)


def test_a_download_has_the_fingerprint_of_the_folder_that_was_pushed(hub, command, trained_cross):
    command("push", trained_cross, ID)
    assert fingerprint(model_folder(ID)) == fingerprint(trained_cross)
