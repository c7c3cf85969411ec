"""The engine that runs a network as it is, in fp32 or bf16, on the device where it lies."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray

from kpa.runtime.engines import Batch, Engine, Network

# On a processor, a batch whose activations stay in the cache is the fastest.
TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32_768}


class TorchEngine(Engine):
    def __init__(self, network: Network, precision: str, *, shared: bool = False) -> None:
        super().__init__(network.plain_tokenizer(), network.max_length, network.prompt, shared=shared)
        self.network = network
        self.precision = precision
        self.device = next(network.model.parameters()).device
        self.tokens_per_batch = TOKENS_PER_BATCH.get(self.device.type, TOKENS_PER_BATCH["cpu"])
        # A GPU takes about as long for a batch of one as for a full one.
        self.pads = self.device.type == "cuda" and "attention_mask" in network.tokenizer.model_input_names
        network.model.eval()

    def _forward(self, batches: Iterable[Batch]) -> Iterator[NDArray[np.float32]]:
        names = self.network.tokenizer.model_input_names
        with torch.no_grad(), torch.autocast(self.device.type, torch.bfloat16, self.precision == "bf16"):
            for batch in batches:
                inputs = {name: torch.from_numpy(batch[name]).to(self.device) for name in batch if name in names}
                yield self.network.forward(**inputs).float().cpu().numpy()
