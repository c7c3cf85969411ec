import pytest

import kpa

SENTENCE = '<s><sentence><text>{}</text><aspectCategory category="food" polarity="positive"/></sentence></s>'


@pytest.fixture
def own_mams(tmp_path):
    for split in "train", "val", "test":
        (tmp_path / f"{split}.xml").write_text(SENTENCE.format("Good soup"))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("roast", [5271, 744, 1517]),
        ("mams", [3149, 400, 400]),
        ("cebab", [11728, 1673, 1689]),
        ("perspectrum", [541, 139, 227]),
        ("banking77", [10003, 3080]),
    ],
)
def test_a_public_set_has_all_of_its_rows(data_dir, name, sizes):
    data_dir(f"labelled/{name}")
    assert list(kpa.load_dataset(name).num_rows.values()) == sizes


def test_an_edited_file_is_read_again(own_mams):
    aspects = [{"category": "food", "polarity": "positive"}]
    assert kpa.load_dataset("mams", own_mams)["test"].to_list() == [{"text": "Good soup", "aspects": aspects}]
    (own_mams / "test.xml").write_text(SENTENCE.format("Good pie"))
    assert kpa.load_dataset("mams", own_mams)["test"][0]["text"] == "Good pie"


def test_a_missing_file_is_named(own_mams):
    (own_mams / "val.xml").unlink()
    with pytest.raises(kpa.KpaError, match=r"val\.xml is missing"):
        kpa.load_dataset("mams", own_mams)


def test_a_broken_file_is_refused(own_mams):
    (own_mams / "val.xml").write_text("<s>")
    with pytest.raises(kpa.KpaError, match="Cannot read the val split"):
        kpa.load_dataset("mams", own_mams)
