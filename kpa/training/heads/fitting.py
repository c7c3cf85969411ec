"""From labelled texts to a `Classifier`, and to its predictions for domains that it has not seen."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from kpa.coding.classifier import Classifier, Features, feature_matrix

MOST_FOLDS = 6
MOST_STEPS = 500


@dataclass(frozen=True)
class Example:
    """`label` is a class. The examples of one `domain` are held out together."""

    text: str
    features: Features
    label: str
    domain: str
    weight: float = 1.0


@dataclass(frozen=True)
class Penalty:
    """`c` is scikit-learn's: the larger, the freer the weights. The embedding's are `embedding_scale` times freer.

    A feature that fewer than `least_count` examples have is dropped. A rare class needs a lower `tolerance`.
    """

    c: float = 1.0
    embedding_scale: float = 1.0
    least_count: int = 3
    tolerance: float = 3e-4


Chances = Mapping[str, NDArray[np.float64]]  # for each class, its probability for each example


@dataclass(frozen=True)
class Recipe:
    """`figures` measures the held-out probabilities of the examples."""

    examples: Callable[[], list[Example]]
    penalty: Penalty
    figures: Callable[[Sequence[Example], Chances], Mapping[str, object]]
    reads_embeddings: bool = True


def fit_classifier(examples: Sequence[Example], embeddings: NDArray[np.floating], penalty: Penalty) -> Classifier:
    counts = Counter(name for example in examples for name in example.features)
    names = sorted(name for name, count in counts.items() if count >= penalty.least_count)
    named = feature_matrix((example.features for example in examples), {name: at for at, name in enumerate(names)})
    inputs = sparse.hstack([sparse.csr_array(embeddings * penalty.embedding_scale), named], "csr", np.float32)
    model = LogisticRegression(C=penalty.c, max_iter=MOST_STEPS, tol=penalty.tolerance)
    model.fit(inputs, [example.label for example in examples], [example.weight for example in examples])
    weights = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:  # scikit-learn gives only the second's log-odds
        weights = weights * [-0.5, 0.5]
    size = embeddings.shape[1]
    weights[:size] *= penalty.embedding_scale
    stored = weights.astype(np.float16)
    return Classifier(tuple(model.classes_.tolist()), tuple(names), stored[:size], stored[size:-1], stored[-1])


def held_out_chances(examples: Sequence[Example], embeddings: NDArray[np.floating], penalty: Penalty) -> Chances:
    """Each example's probabilities by a classifier that was fitted without its domain."""
    domains = [example.domain for example in examples]
    chances = {label: np.zeros(len(examples)) for label in sorted({example.label for example in examples})}
    for seen, unseen in GroupKFold(min(MOST_FOLDS, len(set(domains)))).split(domains, groups=domains):
        head = fit_classifier([examples[at] for at in seen], embeddings[seen], penalty)
        found = head.probabilities(embeddings[unseen], (examples[at].features for at in unseen))
        for label, column in zip(head.classes, found.T, strict=True):
            chances[label][unseen] = column
    return chances
