import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_setup_cfg_lists_every_subpackage():
    config = ConfigParser()
    config.read(ROOT / "setup.cfg")
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "kpa").rglob("*.py")}
    assert set(config["options"]["packages"].split()) == found | {"kpa.data_scripts", "kpa.metrics", "kpa.model_cards"}


def test_help_lists_the_sharing_commands_without_importing_torch():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kpa", "--help"], capture_output=True, text=True, check=True
    )
    assert "install-metrics" in done.stdout
    assert "torch" not in done.stderr and "huggingface_hub" not in done.stderr
