import json
import re
from fnmatch import filter as matching
from functools import cache

import numpy as np
import pytest
from huggingface_hub import DatasetCard

import kpa
from kpa.data.frame_files import data_files
from kpa.data.mixing import TRAINING_SETS, training_groups
from kpa.runtime.folders import shipped_folder


@pytest.fixture(scope="module")
def groups(data_dir):
    for name in "labelled", "comments", "argkp":
        data_dir(name)
    return cache(training_groups)


def labels_of(text, groups):
    """By code, for a text that begins so."""
    for group in groups:
        for whole, row in zip(group.arguments.values(), group.labels.tolist(), strict=True):
            if whole.startswith(text):
                return dict(zip((key.removeprefix(f"{group.name} ") for key in group.key_points), row, strict=True))
    pytest.fail(f"No group holds {text!r}.")


@pytest.mark.parametrize(("name", "split", "message"), [("yelp", "train", "roast"), ("mams", "dev", "validation")])
def test_an_unknown_name_or_split_is_refused_with_the_choices(name, split, message):
    with pytest.raises(kpa.KpaError, match=f"Choose from .*{message}"):
        training_groups(name, split)


@pytest.mark.parametrize("name", TRAINING_SETS)
def test_a_training_set_has_a_card_that_names_its_licence(name):
    assert DatasetCard.load(shipped_folder("data_scripts") / name / "README.md").data.license


@pytest.mark.parametrize("name", sorted(TRAINING_SETS.keys() - {"stray_replies"}))
def test_a_training_set_has_matches_and_noes(groups, name):
    found = groups(name, "train")
    assert {0, 1} <= {label for group in found for label in np.unique(group.labels)} <= {-1, 0, 1}
    assert all(group.labels.shape == (len(group.arguments), len(group.key_points)) for group in found)


@pytest.mark.parametrize("name", TRAINING_SETS)
def test_no_teacher_is_asked_about_a_set_whose_card_names_other_languages(groups, name):
    languages = DatasetCard.load(shipped_folder("data_scripts") / name / "README.md").data.language
    is_beyond = languages not in ("en", ["en"])
    assert {group.beyond_teacher for group in groups(name, "train")} == {is_beyond}


def test_each_sentence_of_the_stories_meets_three_wordings_and_no_subject_is_measured_on(groups):
    first, second, third = (group for group in groups("written_stories", "train") if group.name == "cinema")
    assert first.arguments == third.arguments and np.array_equal(first.labels, third.labels)
    assert len({*first.key_points.values(), *second.key_points.values(), *third.key_points.values()}) > 60
    measured = {file.stem for split in ("dev", "test") for file in data_files("written_stories", split)}
    assert measured and measured.isdisjoint(group.name for group in groups("written_stories", "train"))


def test_the_written_comments_keep_their_question_and_codes_and_no_subject_is_measured_on(groups):
    found = groups("written_comments", "train")
    marks = labels_of("Not enough staff at weekends.", [group for group in found if "your relative" in group.topic])
    assert sum(marks.values()) == 1
    measured = {file.stem for file in data_files("written_comments", "test")}
    assert measured and measured.isdisjoint(group.name.rpartition("-")[0] for group in found)
    assert not groups("written_comments", "validation")


@pytest.mark.parametrize("name", ["roast", "coded_comments"])
def test_phones_are_held_out(groups, name):
    assert any("phones" in group.name for group in groups(name, "validation"))
    assert not any("phones" in group.name for group in groups(name, "train"))


@pytest.mark.parametrize("name", ["roast", "perspectrum"])
def test_validation_leaves_out_what_the_published_splits_share(groups, name):
    train, validation = (
        {text for group in groups(name, split) for text in group.arguments.values()}
        for split in ("train", "validation")
    )
    assert len(train & validation) < len(validation) / 20  # different people write "Great hotel !"


def test_no_claim_is_on_a_topic_that_argkp_measures(groups):
    topics = re.compile("vaccin|social media|uniform|bear arms|gun control|austerity|affirmative", re.IGNORECASE)
    assert not [group.topic for group in groups("perspectrum", "train") if topics.search(group.topic)]


def test_an_edit_is_trusted_only_on_the_aspect_that_was_edited(groups):
    labels = labels_of(
        "Terrible all round. Bad Restaurant Week menu, bad service, food was awful", groups("cebab", "train")
    )
    codes = ("food negative", "food positive", "service positive", "noise")
    assert [labels[code] for code in codes] == [1, 0, -1, 0]


@pytest.mark.parametrize("name", ["roast", "mams", "cebab", "banking77"])
def test_labels_name_only_categories_that_the_data_has(data_dir, name):
    data_dir("labelled")
    rows = kpa.load_dataset(name)["train"].to_list()
    categories = {aspect["category"] for row in rows for aspect in row.get("aspects", [row])}
    for domain in json.loads((shipped_folder("data_scripts") / name / "labels.json").read_bytes()).values():
        for aspect in domain["aspects"]:
            assert all(matching(categories, pattern) for pattern in aspect["categories"] + aspect.get("near", []))
