from dataclasses import replace

import pytest

import kpa
from kpa.data.frame_files import frame_files, read_frame
from kpa.data.mixing import training_groups
from kpa.data.translated_groups import frames_of_translation


def codes_by_id(groups):
    return {
        id: {key for key, label in zip(group.key_points, row, strict=True) if label == 1}
        for group in groups
        for id, row in zip(group.arguments, group.labels, strict=True)
    }


@pytest.mark.parametrize("kind", ["answers", "details", "wishes"])
@pytest.mark.parametrize("split", ["train", "validation"])
def test_a_translation_has_the_split_and_the_codes_of_its_original(kind, split):
    english, translated = (codes_by_id(training_groups(f"{how}_{kind}", split)) for how in ("written", "translated"))
    assert translated
    assert all(codes == english[" ".join(id.split()[:2])] for id, codes in translated.items())


def test_a_translation_is_counted_against_the_english_frame_and_its_own():
    pairs = {
        (text, key_point)
        for group in training_groups("translated_answers")
        for text, row in zip(group.arguments.values(), group.labels, strict=True)
        for key_point, label in zip(group.key_points.values(), row, strict=True)
        if label == 1 and group.name == "farm-worries"
    }
    assert {("droogte", "Weer"), ("drought", "Weer"), ("ひょう", "Weather")} <= {
        (text, key_point.partition(":")[0]) for text, key_point in pairs
    }


def test_translations_of_answers_that_have_changed_are_refused():
    original = read_frame(frame_files("written_answers")[0])
    with pytest.raises(kpa.KpaError, match="translate its answers again"):
        frames_of_translation(frame_files("translated_answers")[0], replace(original, texts=original.texts[1:]))
