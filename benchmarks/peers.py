"""The methods that analysts use today, each giving a group for every text and a source text for every group."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from kpa.evaluation.summary_quality import UNMATCHED

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
Grouping = tuple[np.ndarray, np.ndarray]  # the sources, and each text's group


@cache
def encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER)


def k_means(texts: Sequence[str], groups: int) -> Grouping:
    from sklearn.cluster import KMeans

    embeddings = encoder().encode(list(texts))
    return _with_sources(embeddings, KMeans(groups, n_init=10, random_state=0).fit_predict(embeddings))


def bertopic(texts: Sequence[str], groups: int) -> Grouping:
    from bertopic import BERTopic
    from umap import UMAP

    embeddings = encoder().encode(list(texts))
    seeded = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    # BERTopic counts its outliers as a topic.
    model = BERTopic(umap_model=seeded, min_topic_size=3, nr_topics=groups + 1)
    return _with_sources(embeddings, np.array(model.fit_transform(list(texts), embeddings)[0]))


def _with_sources(embeddings: np.ndarray, assigned: np.ndarray) -> Grouping:
    """A group's source is the text nearest its centre."""
    members = [np.flatnonzero(assigned == group) for group in set(assigned.tolist()) - {UNMATCHED}]
    sources = [rows[np.argmax(embeddings[rows] @ embeddings[rows].mean(axis=0))] for rows in members]
    return np.array(sources, int), assigned
