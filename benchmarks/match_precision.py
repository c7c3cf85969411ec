"""The share of comments matched, beside the precision of a sample of matches, on Austin's first 1,000 of 2016.

    python -m benchmarks.match_precision AUSTIN_CSV

match_precision.json holds model-made labels by row numbers. Sampled matches that it lacks are printed, to be labelled.
"""

import argparse
import json
from pathlib import Path

import kpa
from kpa.frame.records import Match
from kpa.tables.reading import read_table
from kpa.text.sampling import stable_sample

COMMENTS = 1000
SAMPLE = 100


def main(file: Path) -> None:
    columns = read_table(file).columns
    comments = [text for year, text in zip(columns["Year"], columns["Comment"], strict=True) if year == "2016"]
    summary = kpa.summarize(comments[:COMMENTS], progress=False)
    counts = summary.counts
    print(f"{len(summary.key_points)} key points match {counts.matched_comments / counts.comments:.1%} of comments")
    labels = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))["labels"]

    def key(match: Match) -> str:
        point = summary.key_points[match.key_point_id]
        return f"{match.row}:{match.start}:{point.source_row}:{len(point.text)}"

    sampled = set(stable_sample(map(key, summary.matches), SAMPLE))  # so that most stay when a few matches change
    sample = [match for match in summary.matches if key(match) in sampled]
    for match in (match for match in sample if key(match) not in labels):
        sentence = summary.texts[match.row][match.start : match.end]
        print(key(match), summary.key_points[match.key_point_id].text, "<=", sentence)
    strict = [match for match in summary.matches if match.score >= summary.model.thresholds["strict"]]
    for name, matches in ((f"a sample of {SAMPLE}", sample), ("all", summary.matches), ("the strict", strict)):
        found = [labels[key(match)] for match in matches if key(match) in labels]
        print(f"Of {name} matches, {len(found)} are labelled, and {sum(found)} of those are right")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    main(parser.parse_args().file)
