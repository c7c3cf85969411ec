import json

import pytest

from kpa.data.frame_files import frame_files, read_codes
from kpa.data.mixing import training_groups

ORIGINALS = "coded_comments", "written_answers", "written_details", "written_wishes"


def test_every_code_of_an_original_has_two_entries():
    originals = {file.name: file for name in ORIGINALS for file in frame_files(name)}
    for file in frame_files("written_codebooks"):
        entries = json.loads(file.read_bytes())
        assert entries.keys() == {code.code for code in read_codes(originals[file.name])}
        assert all(first and second for (first, _), (second, _) in entries.values())


@pytest.mark.parametrize("split", ["train", "validation"])
def test_a_codebook_has_the_split_and_the_codes_of_its_original(data_dir, split):
    for name in "labelled", "comments", "argkp":
        data_dir(name)
    originals = {tuple(group.arguments): group for name in ORIGINALS for group in training_groups(name, split)}
    groups = training_groups("written_codebooks", split)
    assert groups
    for group in groups:
        original = originals[tuple(group.arguments)]
        assert group.key_points != original.key_points
        assert list(group.key_points) == list(original.key_points)
        assert (group.labels == original.labels).all()
