"""The engine that runs an int8 copy of a network in ONNX Runtime, on the processor."""

import hashlib
import logging
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from secrets import token_hex
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kpa.runtime.engines import Batch, Engine, Network
from kpa.runtime.folders import cache_folder, writing_cache
from kpa.runtime.hardware import core_count

logger = logging.getLogger(__name__)

EXPORT_VERSION = 6  # raise it when the export changes, so that cached copies are made again
KEPT = timedelta(days=120)  # longer than a quarterly survey waits
SPOT, SPOT_EVERY = 2**12, 2**20  # bytes of the weights
LARGE_BLOCK = 30 * 2**20  # bytes: more than a batch needs at once, and less than the most that glibc heeds

_CHECKSUM = "spots.sha256"
_COPY = re.compile(r"\.?[0-9a-f]{24}-.+")  # or what a conversion left when it was killed
_TOKENIZERS: WeakValueDictionary[bytes, Tokenizer] = WeakValueDictionary()


class Int8Engine(Engine):
    precision = "int8"
    tokens_per_batch = 192  # small enough for a batch's activations to stay in one core's cache

    def __init__(self, folder: Path, *, shared: bool = False) -> None:
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", _options(), ["CPUExecutionProvider"])
        self.input_names = [node.name for node in self.session.get_inputs()]
        stored = self.session.get_modelmeta().custom_metadata_map
        tokenizer = _tokenizer(folder / "tokenizer.json")
        super().__init__(tokenizer, int(stored["max_length"]), stored["prompt"], shared=shared)

    @classmethod
    def cached(cls, load: Callable[[], Network], fingerprint: str, *, shared: bool = False) -> "Int8Engine":
        folder = cache_folder("int8") / f"{fingerprint}-{EXPORT_VERSION}"
        if folder.is_dir():
            with suppress(OSError):  # the cache may be read-only
                os.utime(folder)
            with suppress(Exception):  # neither library has a narrower class for a file that it can't read
                if (folder / _CHECKSUM).read_bytes() == _spot_checksum(folder):
                    return cls(folder, shared=shared)
            logger.warning("The fast copy of the model in %s is damaged, so it is made again.", folder)
            with writing_cache(folder.parent), suppress(FileNotFoundError):
                shutil.rmtree(folder)
        with writing_cache(folder.parent):
            _remove_unused(folder.parent)
            _export(load, folder)
        return cls(folder, shared=shared)

    def _forward(self, batches: Iterable[Batch]) -> Iterator[NDArray[np.float32]]:
        def run(batch: Batch) -> NDArray[np.float32]:
            return self.session.run(None, {name: batch[name] for name in self.input_names})[0]

        with ThreadPoolExecutor(core_count()) as pool:
            yield from pool.map(run, batches)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # one batch on each core is faster than all cores on one batch
    options.log_severity_level = 3
    if sys.platform == "linux":
        # The arena hands one core's memory to another, whose cache lacks it, where glibc keeps each thread's own.
        options.enable_cpu_mem_arena = False
        np.empty(LARGE_BLOCK, np.uint8)  # once it has freed a block, glibc reuses smaller ones: see mallopt(3)
    return options


def _tokenizer(file: Path) -> Tokenizer:
    """Engines whose files are equal share one, since a large vocabulary is slow to parse."""
    digest = hashlib.sha256(file.read_bytes()).digest()
    tokenizer = _TOKENIZERS[digest] = _TOKENIZERS.get(digest) or Tokenizer.from_file(str(file))
    return tokenizer


def _spot_checksum(folder: Path) -> bytes:
    """A crash or a broken copy leaves long runs of zeros, which load well. Reading all would slow every start."""
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*.weights")):
        with file.open("rb", buffering=0) as stream:
            for end in range(file.stat().st_size, 0, -SPOT_EVERY):
                stream.seek(max(0, end - SPOT))
                digest.update(stream.read(SPOT))
    return digest.hexdigest().encode()


def _remove_unused(cache: Path) -> None:
    """Every change to a model leaves a copy behind. A folder's time is that of its last use."""
    for folder in cache.iterdir():
        with suppress(OSError):  # another user's, or removed by another process
            if _COPY.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT.total_seconds():
                shutil.rmtree(folder)


def _export(load: Callable[[], Network], folder: Path) -> None:
    # Not one of `tempfile`'s, whose private permissions would stay with the copy.
    scratch = folder.with_name(f".{folder.name}-{token_hex(4)}")
    scratch.mkdir()
    try:
        logger.info("Making a fast copy of the model, once")
        from kpa.runtime.int8_export import export_int8

        network = load()
        export_int8(network, scratch / "model.onnx")
        tokenizer = network.plain_tokenizer()
        tokenizer.no_truncation()  # so that the files of one vocabulary are equal
        (scratch / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
        (scratch / _CHECKSUM).write_bytes(_spot_checksum(scratch))
        scratch.rename(folder)
    except OSError:
        if not folder.is_dir():  # otherwise another process got there first
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
