"""Each process of one launch runs this, since starting them takes longer than all of their runs."""

import json
import os
import sys
from pathlib import Path

from kpa.evaluation import mean_average_precision
from kpa.runtime import hardware, torch_engine
from kpa.training.kpm import run, selection

folder, sbert, flags = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
rank = int(os.environ["RANK"])
mean_average_precision.RESAMPLES = 5

# As if the second process had other hardware.
hardware.has_native_bf16 = lambda _: bool(rank)
torch_engine.TOKENS_PER_BATCH["cpu"] = 30 if rank else 1024
more = ["--pooling", "avg_2ndlast", "--activation_checkpointing", "--eval_strategy", "steps", "--eval_steps", "2"]
for architecture in "bi", "cross":
    out = ["--output_dir", str(folder / architecture), "--precision", "auto"]
    run.main([*flags, *more, *out, "--architecture", architecture])

# As if each were a machine with its own disk.
os.environ.update(LOCAL_RANK="0", LOCAL_WORLD_SIZE="1")
disk = folder / f"disk{rank}"
disk.mkdir()
os.chdir(disk)
selection.POOLINGS = {"cls": selection.POOLINGS["cls"]}
times = []
for _ in range(2):
    selection.main([*flags, "--sbert", sbert, "--output_dir", "out", "--max_steps", "1", "--save_strategy", "no"])
    times.append({str(file): file.stat().st_mtime_ns for file in Path("out").rglob("all_results.json")})
Path("times.json").write_text(json.dumps(times))
