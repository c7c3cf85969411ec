"""Sides on ROAST's test reviews, on which no shipped model was trained, against the opinions that people marked.

    python -m benchmarks.sides --reviews 200

Each domain is summarised with the default settings and no ratings. A sentence is praise or complaint if the annotators
marked only that in it. A match is on the right side if they marked its key point's side in the sentence, and those
with no side on either hand are left out. A sentence reaches a key point if it matches one of its own side.
A review is counted in vain under a complaint if the annotators marked no complaint anywhere in it.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import kpa
from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.data.loading import data_script
from kpa.data.opinions import AnnotatedReview, roast_reviews
from kpa.frame.result import own_rows
from kpa.text.sampling import stable_sample

# Each figure's title, and the count that it is a share of.
FIGURES = {
    "right": ("matched sentences on the right side", "matched"),
    f"{POSITIVE} reached": ("praise that reaches a key point", POSITIVE),
    f"{NEGATIVE} reached": ("complaints that reach one", NEGATIVE),
    f"{POSITIVE} counted": ("praise that is counted as such, in a theme too", POSITIVE),
    f"{NEGATIVE} counted": ("complaints that are", NEGATIVE),
    "in vain": ("counts of complaints that are in vain", "counts"),
}


def tally(summary: kpa.Summary, reviews: Sequence[AnnotatedReview]) -> Counter[str]:
    """A sentence is on the right side only if all of its matches are."""
    given, counted = defaultdict(set), {(match.row, match.start) for match in summary.matches}
    for match in summary.matches:
        if side := summary.key_points[match.key_point_id].side:
            given[match.row, match.start].add(side)
    counts: Counter[str] = Counter()
    for span, read_as in zip_longest(summary.sentences, summary.sentence_sides):
        marked = (reviews[span.row].polarities(span.start, span.end) or set()) & {POSITIVE, NEGATIVE}
        found = given[span.row, span.start]
        if marked and found:
            counts.update({"matched": 1, "right": int(found <= marked)})
        if len(marked) == 1:
            [side] = marked
            counts.update({side: 1, f"{side} reached": int(side in found)})
            counts[f"{side} counted"] += side in found or ((span.row, span.start) in counted and read_as == side)
    for point, rows in zip(summary.key_points, own_rows(summary), strict=True):
        if point.side == NEGATIVE:
            in_vain = sum(all(one.polarity != NEGATIVE for one in reviews[row].opinions) for row in rows)
            counts.update({"counts": len(rows), "in vain": in_vain})
    return counts


def line(name: str, counts: Counter[str]) -> str:
    cells = (f"{counts[part] / max(counts[whole], 1):.1%} of {counts[whole]:,}" for part, (_, whole) in FIGURES.items())
    return f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    domains = data_script("roast").DOMAINS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", nargs="+", default=domains, choices=domains)
    parser.add_argument("--reviews", type=int, default=1000, help="The most of each domain.")
    parser.add_argument("--judge", default="auto")
    arguments = parser.parse_args()
    held_out, total = {review.text: review for review in roast_reviews("test")}, Counter[str]()
    print(f"| domain | {' | '.join(title for title, _ in FIGURES.values())} |\n|---|{'---|' * len(FIGURES)}")
    for domain in arguments.domains:
        texts = stable_sample((text for text, one in held_out.items() if one.domain == domain), arguments.reviews)
        counts = tally(kpa.summarize(texts, judge=arguments.judge, progress=False), [held_out[text] for text in texts])
        total += counts
        print(line(domain, counts), flush=True)
    print(line("all", total))
