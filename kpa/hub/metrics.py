"""`kpa install-metrics`: letting `evaluate.load` find the metrics by name in any folder."""

import hashlib
import logging
from pathlib import Path

from evaluate.loading import init_dynamic_modules

from kpa.runtime.folders import shipped_folder

logger = logging.getLogger(__name__)


def metric_scripts() -> list[Path]:
    scripts = sorted(shipped_folder("metrics").glob("*/*.py"))
    return [script for script in scripts if script.stem == script.parent.name]


def install_metrics() -> None:
    """For a name that the Hub lacks, `evaluate` takes the newest copy in its cache, so put one there."""
    for script in metric_scripts():
        source = script.read_bytes()
        versions = Path(init_dynamic_modules(), "metrics", f"evaluate-metric--{script.stem}")
        folder = versions / hashlib.sha256(source).hexdigest()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / script.name).write_bytes(source)
        logger.info('evaluate.load("%s") now finds %s', script.stem, folder / script.name)
