"""Distributional inclusion: `i` supports `j` as far as the sentences that match `i` also match `j`.

Each scorer takes a sparse [key points, sentences] matrix that holds the match scores of matched
pairs. A key point that matches nothing supports nothing.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse


def bininc(matches: sparse.csr_array) -> np.ndarray:
    """The share of `i`'s sentences that match `j`."""
    return weedsprec(_weights(matches).sign())


def weedsprec(matches: sparse.csr_array) -> np.ndarray:
    """That share with each sentence weighted by its score for `i` (Weeds and Weir 2003)."""
    weights = _weights(matches)
    return _share(_shared_weight(weights), weights.sum(axis=1)[:, None])


def clarkede(matches: sparse.csr_array) -> np.ndarray:
    """Like WeedsPrec, but a shared sentence counts for the lower of its two scores (Clarke 2009)."""
    weights = _weights(matches)
    shared = np.zeros((weights.shape[0],) * 2)
    for i, (own, others) in enumerate(_sentences_of_each(weights)):
        shared[i] = np.bincount(others.row, np.minimum(own[others.col], others.data), len(shared))
    return _share(shared, weights.sum(axis=1)[:, None])


def binc(matches: sparse.csr_array) -> np.ndarray:
    """The geometric mean of WeedsPrec and Lin's symmetric similarity (Szpektor and Dagan 2008)."""
    weights = _weights(matches)
    shared, totals = _shared_weight(weights), weights.sum(axis=1)[:, None]
    return np.sqrt(_share(shared + shared.T, totals + totals.T) * _share(shared, totals))


def apinc(matches: sparse.csr_array) -> np.ndarray:
    """Average precision of `i`'s ranked sentences, each as relevant as `j` ranks it (Kotlerman et al. 2010).

    Sentences with equal scores rank in the order of the matrix.
    """
    ranks = _ranks(_weights(matches))
    counts = np.diff(ranks.indptr)
    sums = np.zeros((len(counts),) * 2)
    for i, (own, others) in enumerate(_sentences_of_each(ranks)):
        order = np.lexsort((own[others.col], others.row))
        j, rank_in_i, rank_in_j = others.row[order], own[others.col[order]], others.data[order]
        shared_so_far = np.arange(1, len(j) + 1) - np.searchsorted(j, j)
        relevance = 1 - rank_in_j / (counts[j] + 1)
        sums[i] = np.bincount(j, shared_so_far / rank_in_i * relevance, len(counts))
    return _share(sums, counts[:, None])


INCLUSION_SCORERS: dict[str, Callable[[sparse.csr_array], np.ndarray]] = {
    "bininc": bininc,
    "weedsprec": weedsprec,
    "clarkede": clarkede,
    "binc": binc,
    "apinc": apinc,
}


def _weights(matches: sparse.csr_array) -> sparse.csr_array:
    weights = sparse.csr_array(matches).astype(np.float64)
    weights.sum_duplicates()
    weights.eliminate_zeros()
    return weights


def _ranks(weights: sparse.csr_array) -> sparse.csr_array:
    """Each weight replaced by its rank in its row, from 1 for the highest."""
    rows = weights.tocoo().row
    ranks = weights.copy()
    ranks.data[np.lexsort((-weights.data, rows))] = np.arange(1, len(rows) + 1) - weights.indptr[rows]
    return ranks


def _shared_weight(weights: sparse.csr_array) -> np.ndarray:
    """At `[i, j]`, the sum of `i`'s weights over the sentences that match both."""
    return (weights @ weights.sign().T).toarray()


def _sentences_of_each(values: sparse.csr_array) -> Iterator[tuple[np.ndarray, sparse.coo_array]]:
    """For each key point: its own values, and every key point's values for those same sentences."""
    by_sentence = values.tocsc()
    for start, end in zip(values.indptr[:-1], values.indptr[1:], strict=True):
        yield values.data[start:end], by_sentence[:, values.indices[start:end]].tocoo()


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    # The two are summed in different orders, so rounding can put a part above its whole.
    return np.minimum(np.divide(part, whole, out=np.zeros_like(part), where=whole > 0), 1)
