import json

import pytest

from kpa.coding.sentiment import CLASSES, COMPLAINT, PRAISE
from kpa.runtime.classifiers import load_classifier
from kpa.training.heads.fitting import Example
from kpa.training.heads.sides import examples
from kpa.training.sides import main

LABELS = {"it is safe": PRAISE, "it costs money": COMPLAINT}


def test_the_network_learns_sides_from_all_but_the_domain_left_out(tiny_backbone, tmp_path, monkeypatch):
    hotels = [Example(text, {}, label, "hotels") for text, label in LABELS.items()]
    phones = [Example(text, {}, PRAISE, "phones") for text in LABELS]
    monkeypatch.setattr("kpa.training.sides.examples", lambda *_: 8 * hotels + 30 * phones)
    monkeypatch.setattr("kpa.training.sides.roast_examples", lambda *_: hotels)
    flags = ["--model_name_or_path", tiny_backbone("bert", 1), "--learning_rate", 0.03, "--max_steps", 60]
    main([str(flag) for flag in (*flags, "--without_domain", "phones", "--output_dir", tmp_path)])
    results = json.loads((tmp_path / "all_results.json").read_text())
    assert (results["examples"], results["hotels"]["told_apart"]) == (16, 1)
    logits = load_classifier(tmp_path, CLASSES, "fp32").run(list(LABELS))
    assert [CLASSES[place] for place in logits.argmax(axis=1)] == list(LABELS.values())


def test_a_misspelt_domain_is_refused(tiny_backbone, tmp_path, monkeypatch, capsys):
    hotels = [Example(text, {}, label, "hotels") for text, label in LABELS.items()]
    monkeypatch.setattr("kpa.training.sides.examples", lambda *_: hotels)
    monkeypatch.setattr("kpa.training.sides.roast_examples", lambda *_: hotels)
    flags = ["--model_name_or_path", tiny_backbone("bert", 1), "--without_domain", "hotel", "--output_dir", tmp_path]
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, flags)))
    assert "hotel is not a domain. Name one of hotels." in f"{stop.value}{capsys.readouterr().err}"


def test_the_written_feedback_is_added_whole_and_only_where_it_is_asked_for(monkeypatch):
    for source in "roast_examples", "_mams", "_cebab":
        monkeypatch.setattr(f"kpa.training.heads.sides.{source}", lambda *_: [])
    added = {one.text for one in examples(1, ["other"])} - {one.text for one in examples(1)}
    assert len(added) > 4000 and sum(not text.isascii() for text in added) > 2000
