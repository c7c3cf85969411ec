"""The share of comments matched, beside the precision of a sample of matches, on Austin's first 1,000 of 2016.

    python -m benchmarks.match_precision AUSTIN_CSV

match_precision.json holds model-made labels by row numbers. Sampled matches that it lacks are printed, to be labelled.
"""

import argparse
import json
import random
from pathlib import Path

import kpa
from kpa.tables.reading import read_table

COMMENTS = 1000
SAMPLE = 100


def main(file: Path) -> None:
    columns = read_table(file).columns
    comments = [text for year, text in zip(columns["Year"], columns["Comment"], strict=True) if year == "2016"]
    summary = kpa.summarize(comments[:COMMENTS], progress=False)
    counts = summary.counts
    print(f"{len(summary.key_points)} key points match {counts.matched_comments / counts.comments:.1%} of comments")
    labels = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))["labels"]
    found = []
    for match in random.Random(0).sample(summary.matches, SAMPLE):
        point = summary.key_points[match.key_point_id]
        key = f"{match.row}:{match.start}:{point.source_row}:{len(point.text)}"
        if key in labels:
            found.append(labels[key])
        else:
            print(key, point.text, "<=", summary.texts[match.row][match.start : match.end])
    print(f"{sum(found)} of {len(found)} labelled matches are right, in a sample of {SAMPLE}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    main(parser.parse_args().file)
