import json
import shutil
from difflib import SequenceMatcher
from itertools import product
from random import Random

import pytest

from kpa.extraction import editor
from kpa.runtime.classifiers import load_classifier
from kpa.training.editor import foreign_texts, main, misspelt, written_texts
from kpa.training.heads.fitting import Example
from kpa.training.real_texts import wordings_in

LABELS = {"it costs money": editor.CLEAN, "money": editor.SUBJECT, "it is": editor.UNUSABLE}
EXAMPLES = [Example(text, {}, label, "survey") for text, label in LABELS.items()]


@pytest.fixture
def train(tiny_backbone, monkeypatch):
    def run(folder, examples, held_out, *more):
        monkeypatch.setattr("kpa.training.editor.labelled_texts", lambda: (examples, held_out))
        flags = ["--model_name_or_path", tiny_backbone("bert", 1), "--learning_rate", 0.03, "--max_steps", 60]
        main([str(flag) for flag in (*flags, "--save_strategy", "no", "--output_dir", folder, *more)])
        return json.loads((folder / "all_results.json").read_text())

    return run


def classes_by(folder):
    logits = load_classifier(folder, editor.CLASSES, "fp32").run(list(LABELS))
    return [editor.CLASSES[place] for place in logits.argmax(axis=1)]


def test_a_trained_editor_tells_its_classes_apart_and_loads_as_the_shipped_one(train, tmp_path):
    assert train(tmp_path, EXAMPLES * 8, {editor.CLEAN: EXAMPLES})[editor.CLEAN]["auc"] == 1
    assert classes_by(tmp_path) == list(LABELS.values())


def test_a_student_learns_unlabelled_texts_from_its_teacher_but_not_the_held_out(train, tmp_path, monkeypatch):
    train(tmp_path / "teacher", EXAMPLES * 8, {})
    held_out = [Example("it is safe", {}, editor.CLEAN, "survey"), Example("is", {}, editor.UNUSABLE, "survey")]
    monkeypatch.setattr("kpa.training.editor.unlabelled_texts", lambda: [*LABELS, "it is safe"])
    flags = ["--teacher", tmp_path / "teacher", "--per_device_train_batch_size", 3]
    assert train(tmp_path / "student", EXAMPLES[:1], {editor.CLEAN: held_out}, *flags)["examples"] == 3
    assert classes_by(tmp_path / "student") == list(LABELS.values())


def test_a_run_on_names_refuses_those_and_keeps_its_other_verdicts(train, tmp_path, monkeypatch):
    train(tmp_path / "start", EXAMPLES * 8, {})
    monkeypatch.setattr("kpa.training.editor.written_names", lambda: (["it costs money"], ["money"]))
    monkeypatch.setattr("kpa.training.editor.unlabelled_texts", lambda: ["it is"])
    flags = ["--names", "--init_adapter", tmp_path / "start", "--per_device_train_batch_size", 3]
    train(tmp_path / "still", [], {}, *flags, "--learning_rate", 0, "--max_steps", 1)
    assert classes_by(tmp_path / "still") == list(LABELS.values())
    train(tmp_path / "named", [], {}, *flags)
    assert classes_by(tmp_path / "named") == [editor.UNUSABLE, editor.SUBJECT, editor.UNUSABLE]


def test_with_stories_it_learns_their_labels_too_but_not_the_held_out(train, tmp_path, monkeypatch):
    train(tmp_path / "start", EXAMPLES * 8, {})
    held_out = [Example("it is safe", {}, editor.CLEAN, "survey"), Example("is", {}, editor.UNUSABLE, "survey")]
    monkeypatch.setattr("kpa.training.editor.written_names", lambda: ([], []))
    monkeypatch.setattr("kpa.training.editor.unlabelled_texts", lambda: ["it is", "money"])
    monkeypatch.setattr("kpa.training.editor.core_texts", lambda: held_out)
    monkeypatch.setattr("kpa.training.editor.story_texts", lambda: [Example("it costs money", {}, editor.UNUSABLE, "")])
    flags = ["--names", "--stories", 2, "--init_adapter", tmp_path / "start", "--per_device_train_batch_size", 4]
    assert train(tmp_path / "taught", EXAMPLES[1:], {editor.CLEAN: held_out}, *flags)["examples"] == 4
    assert classes_by(tmp_path / "taught") == [editor.UNUSABLE, editor.SUBJECT, editor.UNUSABLE]


def test_a_run_on_names_needs_an_editor_to_start_from(train, tmp_path, capsys):
    with pytest.raises(SystemExit):
        train(tmp_path, EXAMPLES, {}, "--names")
    assert "--names needs --init_adapter" in capsys.readouterr().err


def test_the_unlabelled_wordings_are_tidy_short_pieces_and_shared_phrases():
    found = wordings_in(["honestly the trams are slow, my aunt says!", "the trams go" + " on" * 15])
    assert {"The trams are slow", "My aunt says", "Trams"} <= set(found)
    assert max(len(text.split()) for text in found) == 7


def test_every_written_language_has_every_class_and_no_text_twice():
    examples = written_texts()
    languages = {example.domain for example in examples}
    assert len(languages) == 15
    assert {(one.domain, one.label) for one in examples} == set(product(languages, editor.CLASSES))
    assert len({(one.domain, one.text) for one in examples}) == len(examples)


def test_a_good_text_gets_a_close_copy_that_is_refused():
    texts = {
        "Más vías ciclistas": editor.CLEAN,
        "Kaffeeersatz": editor.SUBJECT,
        "Sachen": editor.VAGUE,
        "駐車場": editor.SUBJECT,
    }
    examples = [Example(text, {}, label, text) for text, label in texts.items()]
    copies = misspelt(examples * 100, Random(0))
    assert {(one.domain, one.label) for one in copies} == set(product(list(texts)[:2], [editor.UNUSABLE]))
    assert all(0.8 < SequenceMatcher(None, one.text, one.domain).ratio() < 1 for one in copies)
    assert {"Mas vias ciclistas", "Másvías ciclistas", "Más Vías ciclistas"} <= {one.text for one in copies}


def test_a_finished_editor_has_a_recipe_and_is_replaced_only_when_asked(train, tmp_path, capsys):
    first = train(tmp_path, EXAMPLES * 8, {}, "--max_steps", 1)
    with pytest.raises(SystemExit, match="1"):
        main([str(tmp_path / "recipe.json")])
    assert "holds a finished model" in capsys.readouterr().err
    main([str(tmp_path / "recipe.json"), "--overwrite_output_dir"])
    assert json.loads((tmp_path / "all_results.json").read_text()) == pytest.approx(first)


def test_an_adapter_is_not_written_over_its_base(train, tiny_backbone, tmp_path, capsys):
    base = shutil.copytree(tiny_backbone("bert", 1), tmp_path / "base")
    with pytest.raises(SystemExit, match="1"):
        train(base, EXAMPLES * 8, {}, "--model_name_or_path", base, "--overwrite_output_dir")
    assert "would hide the model" in capsys.readouterr().err


def test_a_run_is_not_resumed_once_its_teacher_was_trained_again(train, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("kpa.training.editor.unlabelled_texts", list)
    flags = ["--teacher", tmp_path / "teacher", "--max_steps", 1, "--save_strategy", "steps"]
    train(tmp_path / "teacher", EXAMPLES * 8, {}, "--max_steps", 1)
    train(tmp_path / "student", EXAMPLES * 8, {}, *flags)
    (tmp_path / "student" / "adapter_model.safetensors").unlink()
    train(tmp_path / "teacher", EXAMPLES * 8, {}, "--max_steps", 2, "--overwrite_output_dir")
    with pytest.raises(SystemExit, match="1"):
        train(tmp_path / "student", EXAMPLES * 8, {}, *flags)
    assert "(the fingerprint of teacher was" in capsys.readouterr().err


@pytest.fixture
def cut_off(train, tiny_backbone, tmp_path):
    """Runs again what was cut off in `out`. It started from the adapter in `first`, which belongs to `base`."""
    base = shutil.copytree(tiny_backbone("bert", 1), tmp_path / "base")
    train(tmp_path / "first", EXAMPLES * 8, {}, "--max_steps", 1, "--model_name_or_path", base)

    def run():
        flags = ["--init_adapter", tmp_path / "first", "--max_steps", 1, "--save_strategy", "steps"]
        train(tmp_path / "out", EXAMPLES * 8, {}, *flags)
        (tmp_path / "out" / "adapter_model.safetensors").unlink()

    run()
    return run


@pytest.mark.parametrize("file", ["first/adapter_config.json", "base/config.json"])
def test_a_run_is_not_resumed_once_a_config_or_an_adapters_base_has_changed(cut_off, tmp_path, capsys, file):
    (tmp_path / file).write_text(json.dumps(json.loads((tmp_path / file).read_text()) | {"lora_alpha": 99}))
    with pytest.raises(SystemExit, match="1"):
        cut_off()
    assert "(the fingerprint of init_adapter was" in capsys.readouterr().err


def test_a_run_is_resumed_while_its_models_are_unchanged(cut_off, tmp_path, capsys):
    (tmp_path / "first" / "all_results.json").write_text("{}")
    cut_off()
    assert "Resuming from" in capsys.readouterr().err


def test_an_adapter_whose_base_has_moved_still_serves_as_a_start(cut_off, tmp_path, capsys):
    (tmp_path / "base").rename(tmp_path / "moved")
    cut_off()
    assert "Resuming from" in capsys.readouterr().err


def test_the_foreign_comments_give_each_of_the_editors_classes_in_each_language():
    found = {(example.domain.rpartition("-")[2], example.label) for example in foreign_texts()}
    assert len(languages := {language for language, _ in found}) == 15
    assert found == set(product(languages, editor.CLASSES))
