"""What a user can see of kpa, as plain data. `expected/` holds what these functions returned for the release.

They run in a copy of `fixtures/`, since an adapter names its base by a relative path.
"""

import contextlib
import csv
import dataclasses
import inspect
import io
import json
import re
from importlib import import_module
from pathlib import Path

import kpa

SENTENCES = ["I think it costs money", "Clearly it is safe!", "The bus never comes"]
KEY_POINTS = ["it costs money", "it saves time"]
TRAIN = "--do_train --max_steps 1 --precision fp32 --disable_tqdm true --save_strategy no --data_dir data"
RUNS = {
    "kpa summarize": "data/comments.csv --text-column comment --key-points summary/key_points.csv --model bi "
    "--precision fp32 --scorer bininc --builder greedy --compare-by year --split-by year --quiet --out",
    "kpa rethreshold": "summary --strictness strict --out",
    "kpa export": "bi --out",
    "run_kpm": f"{TRAIN} --model_name_or_path base --architecture bi --lora_rank 2 --do_eval --do_predict --output_dir",
    "run_kph": "--scorer kph --precision fp32 --builder greedy --data_dir data --output_dir",
    "kpa.training.kpm.selection": f"{TRAIN} --backbones base --sbert cross/sbert --no_grid --output_dir",
}


def run(command, *flags):
    """Call the `main` of `kpa ...` or of a module, in this process. Returns what it printed."""
    module, *subcommand = command.split()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            import_module("kpa.cli" if module == "kpa" else module).main([*subcommand, *flags])
        except SystemExit as stop:
            if stop.code:
                raise
    return printed.getvalue()


def flags(command):
    """Each flag in `--help`, with its choices."""
    found = {}
    for line in re.findall(r"^  (-\S+(?: \S+)*)", run(command, "--help"), re.MULTILINE):
        choices = re.search(r"\{(.*?)\}", line)
        for flag in re.findall(r"(?:^|, )(--[\w-]+)", line):
            found[flag] = choices[1].split(",") if choices else []
    return found


def parameters(function):
    """Each named parameter's place (None if it is keyword-only) and default."""
    return {
        name: {
            "place": None if item.kind is item.KEYWORD_ONLY else place,
            "default": "required" if item.default is item.empty else repr(item.default),
        }
        for place, (name, item) in enumerate(inspect.signature(function).parameters.items())
        if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)
    }


def members(value):
    fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
    return sorted(name for name in {*dir(value), *fields} if not name.startswith("_"))


def matcher_scores(folder):
    matcher = kpa.Matcher.from_pretrained(folder, precision="fp32")
    contexts = {"no topic": (), "for": ("We should ban cars", 1), "against": ("We should ban cars", -1)}
    scores = {name: matcher.score(SENTENCES, KEY_POINTS, *more).ravel().tolist() for name, more in contexts.items()}
    return {"thresholds": matcher.thresholds, "threshold": matcher.threshold, **scores}


def scorer_scores(folder, out):
    given = ["--scorer", folder, "--output_dir", str(out), "--key_points_file", "data/key_points.txt"]
    run("run_kph", *given, "--precision", "fp32", "--builder", "greedy")
    scores = {f"{row['specific_idx']} {row['general_idx']}": float(row["score"]) for row in rows(out / "scores.csv")}
    return {"threshold": read_json(out / "all_results.json")["threshold"], "scores": scores}


def outputs(command, out):
    """Each file that a short run writes, with its columns or JSON keys where those are kpa's own."""
    run(command, *RUNS[command].split(), str(out))
    return {file.relative_to(out).as_posix(): _names(file) for file in sorted(out.rglob("*")) if file.is_file()}


def _names(file):
    if file.suffix == ".csv":
        with file.open(encoding="utf-8-sig", newline="") as stream:
            return next(csv.reader(stream))
    if file.suffix == ".jsonl":
        return sorted(_keys([json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]))
    if file.name in ("summary.json", "all_results.json") or file.name.startswith("predictions_"):
        return sorted(_keys(read_json(file)))
    return []


def _keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in _keys(item, prefix)}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in {prefix + name, *_keys(item, f"{prefix}{name}.")}}
    return set()


def rows(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def read_json(file):
    return json.loads(Path(file).read_text(encoding="utf-8"))
