"""Running a network over many texts, or pairs of texts: each distinct one once, in length-sorted batches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer
from tqdm import tqdm

from kpa.errors import KpaError
from kpa.runtime.batching import length_sorted_batches
from kpa.runtime.processes import is_main_process, process_count, share
from kpa.runtime.strings import encodable

if TYPE_CHECKING:
    import torch

Input = str | tuple[str, str]
Batch = Mapping[str, NDArray[np.int64]]

# Tokenised inputs take far more memory than their text, so a large corpus goes through in parts.
INPUTS_AT_A_TIME = 20_000

_TOKENISING = Lock()  # engines of different lengths may have one tokenizer


@dataclass(frozen=True)
class Network:
    """`forward` takes the tokenizer's tensors by name, uses `model`, and returns one row for each input.

    `prompt` goes before each single text.
    """

    model: "torch.nn.Module"
    forward: Callable[..., "torch.Tensor"]
    tokenizer: Any
    max_length: int
    prompt: str = ""

    def plain_tokenizer(self) -> Tokenizer:
        """A copy of the tokenizer that truncates, doesn't pad and needs no transformers."""
        tokenizer = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_length)
        return tokenizer


class Engine(ABC):
    """Unless it `pads`, a batch holds inputs of one length, so no result depends on its batch.

    A `shared` engine divides its work among the processes of a launch, which must all make the same calls.
    """

    precision: str
    tokens_per_batch: int
    pads = False

    def __init__(self, tokenizer: Tokenizer, max_length: int, prompt: str = "", *, shared: bool = False) -> None:
        self.tokenizer, self.max_length, self.prompt = tokenizer, max_length, prompt
        self.truncated: set[Input] = set()
        self._shared = shared

    def run(self, inputs: Sequence[Input], progress: str | None = None) -> NDArray[np.float32]:
        """One row for each input. `progress` labels a progress bar; without it there is none."""
        distinct = sorted(set(inputs), key=lambda item: (len(item), item))
        if not distinct:
            return np.zeros((0, 0), np.float32)
        total = len(distinct) // (process_count() if self._shared else 1)
        with tqdm(total=total, desc=progress, disable=not (progress and is_main_process()), unit=" texts") as bar:
            starts = range(0, len(distinct), INPUTS_AT_A_TIME)
            rows = np.concatenate([self._run_part(distinct[at : at + INPUTS_AT_A_TIME], bar) for at in starts])
        if not np.isfinite(rows).all():
            raise KpaError("The model gives NaN scores: its weights are damaged, or its training diverged.")
        place = {item: index for index, item in enumerate(distinct)}
        return rows[[place[item] for item in inputs]]

    def rarity(self, word: str) -> tuple[int, ...]:
        """A key that sorts the commoner word first: it has fewer tokens, or earlier ones in the vocabulary."""
        with _TOKENISING:
            ids = self.tokenizer.encode(word, add_special_tokens=False).ids
        return len(ids), *ids

    def _run_part(self, inputs: Sequence[Input], bar: tqdm) -> NDArray[np.float32]:
        prompted = [
            encodable(self.prompt + one) if isinstance(one, str) else tuple(map(encodable, one)) for one in inputs
        ]
        with _TOKENISING:
            self.tokenizer.enable_truncation(self.max_length)
            encodings = self.tokenizer.encode_batch_fast(prompted)
        self.truncated.update(item for item, found in zip(inputs, encodings, strict=True) if found.overflowing)
        work = partial(self._rows, bar=bar)
        # Inputs are shared, not batches: their size depends on each process's device.
        return np.array(share(work, encodings) if self._shared else work(encodings))

    def _rows(self, encodings: Sequence[Encoding], bar: tqdm) -> list[NDArray[np.float32]]:
        token_ids = [encoding.ids for encoding in encodings]
        batches = list(length_sorted_batches(token_ids, self.tokens_per_batch, pad=self.pads))
        arrays = (self._arrays([encodings[index] for index in batch]) for batch in batches)
        rows: dict[int, NDArray[np.float32]] = {}
        for batch, found in zip(batches, self._forward(arrays), strict=True):
            rows.update(zip(batch, found, strict=True))
            bar.update(len(batch))
        return [rows[index] for index in range(len(encodings))]

    def _arrays(self, encodings: Sequence[Encoding]) -> Batch:
        """The last is the longest. The mask hides the padding, so any token will do for that."""
        fields = {"input_ids": "ids", "token_type_ids": "type_ids"}
        if self.pads:
            fields["attention_mask"] = "attention_mask"
            for encoding in encodings:
                encoding.pad(len(encodings[-1]))
        return {name: np.array([getattr(one, field) for one in encodings], np.int64) for name, field in fields.items()}

    @abstractmethod
    def _forward(self, batches: Iterable[Batch]) -> Iterable[NDArray[np.float32]]: ...
