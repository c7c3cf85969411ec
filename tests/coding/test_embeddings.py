import numpy as np
import pytest

from kpa.coding.embeddings import Embeddings


def test_each_text_is_encoded_once_and_survives_a_file(tmp_path):
    asked = []

    def encode(texts):
        asked.extend(texts)
        return np.array([[len(text), ord(text[0])] for text in texts])

    Embeddings.empty("m").including(["bus", "a", "bus"], encode).write(tmp_path / "e.npz")
    known = Embeddings.read(tmp_path / "e.npz").including(["rents", "a"], encode)
    assert sorted(asked) == ["a", "bus", "rents"]
    assert known.of(["rents", "bus", "a"]).tolist() == [[5, 114], [3, 98], [1, 97]]
    assert len(known.only(["a", "other"]).keys) == 1


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04cut", b"text"])
def test_a_damaged_file_is_as_good_as_none(tmp_path, content):
    (tmp_path / "e.npz").write_bytes(content)
    assert Embeddings.read(tmp_path / "e.npz") is None
