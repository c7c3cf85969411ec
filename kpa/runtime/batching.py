"""Batches that waste little on padding and don't depend on the order of the input."""

from collections.abc import Iterator, Sequence


def length_sorted_batches(
    token_ids: Sequence[Sequence[int]], max_tokens: int, *, pad: bool = True
) -> Iterator[list[int]]:
    """Yield lists of indexes into `token_ids`, each at most `max_tokens` long once padded.

    A sequence longer than that is a batch of its own. Without `pad`, a batch holds one length only.
    """
    batch: list[int] = []
    for index in sorted(range(len(token_ids)), key=lambda i: (len(token_ids[i]), token_ids[i])):
        length = len(token_ids[index])
        if batch and ((len(batch) + 1) * length > max_tokens or (not pad and length > len(token_ids[batch[0]]))):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
