"""How far summaries recover the codes of model-written reviews and survey answers in other languages.

python -m benchmarks.foreign_comments
"""

import numpy as np

from benchmarks.pointed_questions import Survey
from kpa.data.frame_files import data_files

if __name__ == "__main__":
    recovered = []
    for file in data_files("foreign_comments", "test"):
        _, recovery = Survey.read(file).by_default()
        recovered.append(recovery)
        print(f"{file.stem} {recovery:.3f}", flush=True)
    print(f"mean {np.mean(recovered):.3f}")
