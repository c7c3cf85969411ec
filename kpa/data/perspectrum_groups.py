"""A group for each claim of Perspectrum. Its card gives the rules."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from kpa.data.coded_texts import is_short
from kpa.data.groups import Group
from kpa.data.loading import load_dataset
from kpa.evaluation.mean_average_precision import UNDECIDED

# The ids of the train and dev claims on or near a topic of ArgKP's dev or test split.
BENCHMARK_CLAIMS = {
    "vaccination": (466, 499, 566, 1000),
    "regulating social media": (14, 136, 138, 153, 163, 191, 585, 662, 810, 948),
    "school uniform": (497, 586, 641),
    "the right to bear arms": (216, 370, 580, 589),
    "austerity": (231, 314, 545, 555, 768, 912),
    "affirmative action": (73, 75, 83, 96, 120, 625, 1006),
}
STEM_LETTERS = 5


def perspectrum_groups(split: str) -> list[Group]:
    left_out = {claim for claims in BENCHMARK_CLAIMS.values() for claim in claims}
    dataset = load_dataset("perspectrum")
    claims = [claim for claim in dataset[split].to_list() if claim["id"] not in left_out]
    if split != "train":  # the published splits share reasons
        seen = {wording for claim in dataset["train"].to_list() for wording in _wordings(claim)}
        claims = [claim for claim in claims if seen.isdisjoint(_wordings(claim))]
    groups = [group_of_claim(claim) for claim in claims]
    return [group for group in groups if group.arguments]


def group_of_claim(claim: Mapping[str, Any]) -> Group:
    """A cluster's shortest wording is its key point, and the others are its texts."""
    clusters, stances = [], []
    for cluster in claim["clusters"]:
        short = {" ".join(wording.split()) for wording in cluster["wordings"] if is_short(wording)}
        if short:
            clusters.append(sorted(short, key=lambda wording: (len(wording), wording)))
            stances.append(cluster["stance"])
    # Clusters of one stance often overlap, so a word that two share, beyond the claim's, leaves them undecided.
    stems = [_stems(" ".join(wordings)) - _stems(claim["claim"]) for wordings in clusters]
    rows: dict[str, list[int]] = {}
    for place, wordings in enumerate(clusters):
        labels = [
            UNDECIDED if stance == stances[place] and other & stems[place] else 0
            for stance, other in zip(stances, stems, strict=True)
        ]
        labels[place] = 1
        rows |= dict.fromkeys(wordings[1:], labels)
    name = f"perspectrum/{claim['id']}"
    return Group(
        topic=claim["claim"].strip(),
        stance=None,
        arguments={f"{name} {number}": text for number, text in enumerate(rows)},
        key_points={f"{name} {number}": wordings[0] for number, wordings in enumerate(clusters)},
        labels=np.array(list(rows.values()), np.int8),
        name=name,
    )


def _wordings(claim: Mapping[str, Any]) -> list[str]:
    return [" ".join(wording.split()) for cluster in claim["clusters"] for wording in cluster["wordings"]]


def _stems(text: str) -> set[str]:
    """The starts of its longer words."""
    return set(re.findall(rf"\b\w{{{STEM_LETTERS}}}", text.lower()))
