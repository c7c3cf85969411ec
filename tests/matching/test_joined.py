import json

import numpy as np
import pytest
from scipy.special import expit, logit

import kpa
from kpa.matching.names import JOINED, SHIPPED, matcher_folder

SENTENCES, KEY_POINTS = ["it is safe", "trams cost a lot"], ["it costs money", "safety first"]


@pytest.fixture
def joined(trained_cross, trained_bi, tmp_path):
    config = {"model_type": JOINED, "cross_encoder": str(trained_cross), "bi_encoder": str(trained_bi)}
    thresholds = {"loose": 0.1, "normal": 0.2, "strict": 0.3}
    (tmp_path / "config.json").write_text(json.dumps(config | {"cross_weight": 0.75, "thresholds": thresholds}))
    return tmp_path


def test_a_joined_matcher_weighs_the_log_odds_of_its_parts(joined, trained_cross, trained_bi):
    matchers = [kpa.Matcher.from_pretrained(name, precision="fp32") for name in (joined, trained_cross, trained_bi)]
    both, cross, bi = (matcher.score(SENTENCES, KEY_POINTS, "Free buses", -1) for matcher in matchers)
    np.testing.assert_allclose(both, expit(0.75 * logit(cross) + 0.25 * logit(bi)), atol=1e-6)
    assert matchers[0].threshold == 0.2


def test_a_summary_takes_its_embeddings_from_the_joined_bi_encoder(joined, trained_bi):
    options = {"key_points": KEY_POINTS, "flat": True, "precision": "fp32", "progress": False}
    by_both, by_bi = (kpa.summarize(SENTENCES, model=name, **options) for name in (joined, trained_bi))
    assert by_both.coding.space == by_bi.coding.space
    assert {answer.by for heads in by_both.coding.heads.values() for answer in heads[0].answers} == {str(joined)}


def test_it_is_not_trained_as_one(joined, run_kpm, tmp_path, capsys):
    with pytest.raises(SystemExit) as stopped:
        run_kpm(tmp_path / "out", "--model_name_or_path", str(joined), "--do_train")
    assert "Train each of those" in str(stopped.value) + capsys.readouterr().err


def test_best_joins_shipped_models_and_has_thresholds():
    config = json.loads((matcher_folder("best") / "config.json").read_bytes())
    assert {config["cross_encoder"], config["bi_encoder"]} < SHIPPED.keys()
    assert 0 < config["thresholds"]["loose"] < config["thresholds"]["normal"] < config["thresholds"]["strict"] < 1
