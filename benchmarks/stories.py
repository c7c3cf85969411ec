"""Model-written reviews whose complaints tell what happened, and seldom state their point.

python -m benchmarks.stories --split test
python -m benchmarks.stories --split test --data written_facts    # answers that say what people did
"""

import argparse

import numpy as np

from benchmarks.pointed_questions import Survey, print_extended
from kpa.data.frame_files import data_files

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "test"])
    parser.add_argument("--data", default="written_stories", choices=["written_stories", "written_facts"])
    arguments = parser.parse_args()
    surveys = list(map(Survey.read, data_files(arguments.data, arguments.split)))
    means = np.mean([one.counted(question="asked" if one.table["asked"][0] else None) for one in surveys], axis=0)
    print("counted: {:.3f} / {:.2f} / {:.2f}".format(*means), flush=True)
    summaries, recovered = zip(*(survey.by_default() for survey in surveys), strict=True)
    with_sides = sum(any(point.side for point in summary.key_points) for summary in summaries)
    print(f"without the frame: recovery {np.mean(recovered):.3f}; {with_sides} of {len(surveys)} files have sides")
    print_extended(surveys)
