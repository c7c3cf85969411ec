"""How matchers do across languages, on text that none was trained on.

    python -m benchmarks.languages multilingual multilingual-verifier --precision int8 fp32

Average precision is over hard pairs of the translated surveys' validation split. For a bi-encoder, alignment is the
share of news sentences in KPA_DATA_DIR/parallel that are closer to their English original than to any other.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import numpy as np

import kpa
from kpa.data.mixing import training_groups
from kpa.evaluation.mean_average_precision import average_precision
from kpa.matching.matcher import BiMatcher
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.pairs import training_pairs

MINING = LossArguments(miner="multilingual", mined_pairs=2)
NEWS_SENTENCES = 100


def alignment(matcher: BiMatcher) -> float:
    folder = Path(os.environ.get("KPA_DATA_DIR", "data"), "parallel")

    def embedded(file: Path) -> np.ndarray:
        return matcher.embed(file.read_text(encoding="utf-8").splitlines()[:NEWS_SENTENCES])

    english = embedded(folder / "newstest2019-src.eng.txt")
    closest = [(embedded(file) @ english.T).argmax(axis=1) for file in folder.glob("newstest2019-ref.*.txt")]
    return float(np.mean(np.array(closest) == np.arange(NEWS_SENTENCES)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--precision", nargs="+", default=["int8"])
    options = parser.parse_args()
    groups = [group for kind in ("answers", "details") for group in training_groups(f"translated_{kind}", "validation")]
    pairs = training_pairs(groups, MINING, seed=0)
    labels = np.array([pair.label == 1 for pair in pairs])
    print(f"{len(pairs)} pairs, of which {labels.sum()} match")
    for model, precision in product(options.models, options.precision):
        matcher = kpa.Matcher.from_pretrained(model, precision=precision)
        scores = matcher.score_pairs([(pair.argument, pair.key_point) for pair in pairs])
        aligned = f"alignment {alignment(matcher):.3f}" if isinstance(matcher, BiMatcher) else ""
        print(model, precision, f"average precision {average_precision(labels, scores):.3f}", aligned, flush=True)


if __name__ == "__main__":
    main()
