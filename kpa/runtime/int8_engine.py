"""The engine that runs an int8 copy of a network in ONNX Runtime, on the processor."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kpa.runtime.engines import Batch, Engine, Network
from kpa.runtime.folders import cache_folder
from kpa.runtime.hardware import core_count

logger = logging.getLogger(__name__)

EXPORT_VERSION = 2  # raise it when the export changes, so that cached copies are made again


class Int8Engine(Engine):
    precision = "int8"
    tokens_per_batch = 192  # small enough for a batch's activations to stay in one core's cache

    def __init__(self, folder: Path, *, shared: bool = False) -> None:
        super().__init__(Tokenizer.from_file(str(folder / "tokenizer.json")), shared=shared)
        options = onnxruntime.SessionOptions()
        # One batch on each core is faster than all cores on one batch.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self.input_names = [node.name for node in self.session.get_inputs()]

    @classmethod
    def cached(cls, load: Callable[[], Network], fingerprint: str, *, shared: bool = False) -> "Int8Engine":
        folder = cache_folder("int8") / f"{fingerprint}-{EXPORT_VERSION}"
        if not folder.is_dir():
            logger.info("Making a fast copy of the model, once")
            _export(load(), folder)
        return cls(folder, shared=shared)

    def _forward(self, batches: Iterable[Batch]) -> Iterator[NDArray[np.float32]]:
        def run(batch: Batch) -> NDArray[np.float32]:
            return self.session.run(None, {name: batch[name] for name in self.input_names})[0]

        with ThreadPoolExecutor(core_count()) as pool:
            yield from pool.map(run, batches)


def _export(network: Network, folder: Path) -> None:
    from kpa.runtime.int8_export import export_int8

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        ready = Path(scratch, "ready")
        ready.mkdir()
        export_int8(network, ready / "model.onnx")
        network.plain_tokenizer().save(str(ready / "tokenizer.json"))
        try:
            ready.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process got there first
                raise
