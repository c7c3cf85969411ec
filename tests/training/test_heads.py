import json

import numpy as np
import pytest

from kpa.coding.classifier import Classifier
from kpa.coding.reader import READ_MODELS, shipped_head
from kpa.data.frame_files import data_files
from kpa.data.wordings import LabelledWordings
from kpa.data.written_labels import foreign_wordings
from kpa.errors import KpaError
from kpa.matching.names import matcher_folder
from kpa.runtime.loading import fingerprint
from kpa.training.heads.fitting import Example, Penalty, Recipe, fit_classifier, held_out_chances
from kpa.training.heads.run import recipes, refit


def made_up(labels, size=120):
    """The class shows in one dimension of the embedding, and in a feature of most examples."""
    examples = [
        Example(str(n), {f"é {label}": 1.0} if n % 5 else {f"rare {n}": 1.0}, label, f"domain {n % 7}")
        for n, label in enumerate(labels * (size // len(labels)))
    ]
    embeddings = np.random.default_rng(0).normal(0, 0.1, (size, 48)).astype(np.float32)
    embeddings[np.arange(size), [labels.index(example.label) for example in examples]] += 1
    return examples, embeddings


@pytest.mark.parametrize("labels", [["no", "yes"], ["a", "b", "c"]])
def test_a_head_learns_from_the_embedding_and_from_the_features_that_are_not_rare(labels):
    head = fit_classifier(*made_up(labels), Penalty(embedding_scale=3))
    assert head.classes == tuple(labels) and head.names == tuple(f"é {label}" for label in labels)
    by_embedding = head.probabilities(np.eye(len(labels), 48), [{"unknown": 9.0}] * len(labels))
    by_feature = head.probabilities(np.zeros((len(labels), 48)), [{name: 9.0} for name in head.names])
    assert by_embedding.diagonal().min() > 0.9 and by_feature.diagonal().min() > 0.9


def test_a_heavier_example_outweighs_its_contradiction():
    examples = [Example("", {}, "yes", "", 9), Example("", {}, "no", "", 1)]
    head = fit_classifier(examples, np.ones((2, 1)), Penalty())
    assert head.probabilities(np.ones((1, 1)), [{}])[0] == pytest.approx([0.1, 0.9], abs=0.01)


def test_a_stored_head_gives_a_text_the_same_result_alone_as_among_others(tmp_path):
    examples, embeddings = made_up(["a", "b", "c"])
    head, features = fit_classifier(examples, embeddings, Penalty()), [example.features for example in examples]
    head.write(tmp_path / "head.npz")
    stored = Classifier.read(tmp_path / "head.npz")
    alone = [stored.probabilities(embeddings[at : at + 1], features[at : at + 1]) for at in range(len(examples))]
    assert np.array_equal(np.vstack(alone), head.probabilities(embeddings, features))


def test_a_damaged_head_is_reported(tmp_path):
    (tmp_path / "head.npz").write_bytes(b"PK")
    with pytest.raises(KpaError, match="Install kpa again"):
        Classifier.read(tmp_path / "head.npz")


def test_a_held_out_domain_learns_nothing_from_itself():
    examples = [Example("", {domain + label: 1.0}, label, domain) for domain in "xyz" for label in "ab" * 5]
    assert held_out_chances(examples, np.zeros((30, 1)), Penalty())["a"] == pytest.approx(0.5, abs=0.01)


def test_refitting_writes_the_head_and_its_figures(tmp_path, tiny_sbert, monkeypatch):
    monkeypatch.setenv("KPA_CACHE", str(tmp_path))
    recipe = Recipe(lambda: made_up(["a", "b"])[0], Penalty(), lambda _, chances: {"second": chances["b"][1]})
    refit(recipe, str(tiny_sbert), tmp_path / "head.npz")
    assert Classifier.read(tmp_path / "head.npz").classes == ("a", "b")
    assert json.loads((tmp_path / "head.json").read_text())["held_out"]["second"] > 0.8


@pytest.mark.parametrize("model", READ_MODELS)
@pytest.mark.parametrize("name", [name for name, recipe in recipes().items() if recipe.reads_embeddings])
def test_every_shipped_head_was_fitted_on_the_matcher_that_ships(name, model):
    assert shipped_head(name, model).encoder == fingerprint(matcher_folder(model))


def test_the_shipped_head_of_headings_knows_every_measure_that_its_recipe_takes(monkeypatch):
    comments = ["The driver was rude", "Friendly driver", "My shoes came late", "I ordered shoes"]
    source = LabelledWordings("courier", comments, {}, {"Driver": "theme", "shoes": "none"})
    monkeypatch.setattr("kpa.training.heads.headings.labelled_headings", lambda: [source])
    monkeypatch.setattr("kpa.training.heads.headings.story_wordings", list)
    driver, shoes = sorted(recipes()["headings"].examples(), key=lambda example: example.text)
    assert (driver.label, shoes.label) == ("theme", "none")
    assert {"their cosine", "editor: theme"} <= (shared := driver.features.keys() & shoes.features.keys())
    assert shared <= set(shipped_head("headings", "default").names)


def test_a_phrase_in_passing_is_vague_alone_and_no_heading_of_its_file():
    [alone], [in_file] = (
        [one for one in own if one.name == "gym-de"] for own in (foreign_wordings(), foreign_wordings("none"))
    )
    assert (alone.language, alone.phrases["Fitnessstudio"], in_file.phrases["Fitnessstudio"]) == ("de", "vague", "none")


def test_no_foreign_file_of_test_has_a_subject_that_is_trained_on():
    subjects = {file.stem.rpartition("-")[0] for file in data_files("foreign_comments", "test")}
    assert subjects and subjects <= {file.stem for file in data_files("written_comments", "test")}
    assert subjects.isdisjoint(one.name.rpartition("-")[0] for one in foreign_wordings())
