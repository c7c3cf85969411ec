"""Many tests summarise the same comments with the same shipped models. Each file is read once, and each batch run once.

This lies beneath kpa's engines and knows a batch by its exact bytes, so a result that depends on the order of texts or
on their neighbours in a batch still shows.
"""

from pathlib import Path
from types import SimpleNamespace

import onnxruntime
from tokenizers import Tokenizer

from kpa.runtime.engine_choice import load_engine


def once_per_version(load):
    """A file is loaded anew once anything in its folder has changed, or is damaged."""
    loaded = {}

    def cached(file, *arguments):
        states = map(Path.stat, sorted(Path(file).parent.iterdir()))
        key = Path(file).resolve(), *((state.st_ino, state.st_size, state.st_mtime_ns) for state in states)
        if key not in loaded:
            loaded[key] = load(file, *arguments)
        return loaded[key]

    return cached


class Session(onnxruntime.InferenceSession):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.outputs = {}

    def run(self, names, inputs):
        key = tuple((name, array.shape, array.tobytes()) for name, array in inputs.items())
        if key not in self.outputs:
            self.outputs[key] = super().run(names, inputs)
        return [array.copy() for array in self.outputs[key]]


def remember_int8_models(patch):
    patch.setattr(onnxruntime, "InferenceSession", once_per_version(Session))
    patch.setattr("kpa.runtime.int8_engine.Tokenizer", SimpleNamespace(from_file=once_per_version(Tokenizer.from_file)))


def remember_engines(patch):
    """At any precision. In fp32 they take gigabytes, so this is for one file of tests."""
    loaded = {}

    def cached(load, precision, fingerprint, **options):
        if (key := (precision, fingerprint(), *options.items())) not in loaded:
            loaded[key] = load_engine(load, precision, fingerprint, **options)
        return loaded[key]

    for module in "matching.loading", "hierarchy.scorers.text", "runtime.classifiers":
        patch.setattr(f"kpa.{module}.load_engine", cached)
