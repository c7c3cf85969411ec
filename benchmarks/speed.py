"""Speed and scale, side by side with the usual tools in one run. Leave the machine otherwise idle.

pip install bertopic
python -m benchmarks.speed AUSTIN_CSV [whole] [encoding] [scale]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import kpa
from benchmarks.peers import encoder
from kpa.pipeline.comments import split_comments
from kpa.tables.reading import read_table
from kpa.tables.writing import write_csv

BERTOPIC = "import bertopic, json, sys; bertopic.BERTopic().fit_transform(json.load(open(sys.argv[1])))"
RUNS = 3


def sentences_of(file: Path) -> list[str]:
    table = read_table(file)
    texts = table.columns[table.text_column()]
    return [texts[span.row][span.start : span.end] for span in split_comments(texts, "en")[0]]


def process(label: str, *arguments: str | Path) -> tuple[float, float]:
    """Run Python, and report its seconds and its peak memory."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{label} failed")
    seconds, gigabytes = time.perf_counter() - started, usage.ru_maxrss / 2**20
    print(f"{label}: {seconds:.1f} s, {gigabytes:.2f} GB", flush=True)
    return seconds, gigabytes


def summarise(label: str, file: Path, scratch: Path, *flags: str | Path) -> tuple[float, float]:
    return process(label, "-m", "kpa", "summarize", file, "--out", scratch / "out", "--quiet", *flags)


def whole(file: Path, scratch: Path) -> None:
    """Each is a new process, and the best of three: a first run may still be compiling or converting."""
    (scratch / "sentences.json").write_text(json.dumps(sentences_of(file)), encoding="utf-8")
    runs = {
        "BERTopic": lambda label: process(label, "-c", BERTOPIC, scratch / "sentences.json"),
        "--judge none": lambda label: summarise(label, file, scratch, "--judge", "none"),
        "kpa summarize": lambda label: summarise(label, file, scratch),
        "a recount": lambda label: summarise(label, file, scratch, "--key-points", scratch / "out"),
    }
    best = {label: min(run(label)[0] for _ in range(RUNS)) for label, run in runs.items()}
    for label, seconds in best.items():
        print(f"best of {RUNS}, {label}: {seconds:.1f} s, {best['BERTopic'] / seconds:.1f} times as fast as BERTopic")


def encoding(file: Path, scratch: Path) -> None:
    sentences = sorted(set(sentences_of(file)))  # distinct, so that skipping repeats earns nothing
    encoders: dict[str, Callable[[list[str]], object]] = {"sentence-transformers": encoder().encode}
    for precision in ("bf16", "int8"):  # bf16 falls back to fp32 where it isn't native
        engine = kpa.Matcher.from_pretrained(precision=precision).engine
        encoders[f"kpa, {engine.precision}"] = engine.run
    rates = {}
    for name, encode in encoders.items():
        encode(sentences[:100])
        started = time.perf_counter()
        encode(sentences)
        rates[name] = rate = len(sentences) / (time.perf_counter() - started)
        print(f"{name}: {rate:.0f} sentences a second, {rate / rates['sentence-transformers']:.2f}x", flush=True)


def scale(file: Path, scratch: Path) -> None:
    """On made-up comments of two sentences, as Austin's have on average. A random last word makes them distinct."""
    sentences, generator = sentences_of(file), random.Random(0)
    words = sorted({word for sentence in sentences for word in sentence.lower().split() if word.isalpha()})

    def sentence() -> str:
        return f"{generator.choice(sentences).rstrip('.!? ')} {generator.choice(words)}."

    figures = []
    for size in (10_000, 100_000):
        write_csv(scratch / "many.csv", ["comment"], ([f"{sentence()} {sentence()}"] for _ in range(size)))
        figures.append(summarise(f"{size:,} comments", scratch / "many.csv", scratch))
    print("time {:.1f}x, memory {:.1f}x".format(*(large / small for small, large in zip(*figures, strict=True))))


BENCHMARKS = {"whole": whole, "encoding": encoding, "scale": scale}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("benchmarks", nargs="*", default=list(BENCHMARKS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for chosen in options.benchmarks:
            BENCHMARKS[chosen](options.file, Path(folder))
