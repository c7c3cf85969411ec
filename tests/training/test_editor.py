import json
from itertools import product

from kpa.extraction import editor
from kpa.training.editor import main, written_texts
from kpa.training.heads.fitting import Example


def test_a_trained_editor_tells_its_classes_apart_and_loads_as_the_shipped_one(tiny_backbone, tmp_path, monkeypatch):
    labels = {"it costs money": editor.CLEAN, "money": editor.SUBJECT, "it is": editor.UNUSABLE}
    examples = [Example(text, {}, label, "survey") for text, label in labels.items()]
    monkeypatch.setattr("kpa.training.editor.labelled_texts", lambda: (examples * 8, {editor.CLEAN: examples}))
    flags = ["--model_name_or_path", tiny_backbone("bert", 1), "--learning_rate", 0.03, "--max_steps", 60]
    main([str(flag) for flag in (*flags, "--save_strategy", "no", "--output_dir", tmp_path)])
    assert json.loads((tmp_path / "all_results.json").read_text())[editor.CLEAN]["auc"] == 1
    found = editor.load_editor(tmp_path, "fp32").run(list(labels)).argmax(axis=1)
    assert [editor.CLASSES[place] for place in found] == list(labels.values())


def test_every_written_language_has_every_class_and_no_text_twice():
    examples = written_texts()
    languages = {example.domain for example in examples}
    assert len(languages) == 15
    assert {(one.domain, one.label) for one in examples} == set(product(languages, editor.CLASSES))
    assert len({(one.domain, one.text) for one in examples}) == len(examples)
