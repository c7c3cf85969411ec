import os
import socket
import subprocess
import sys

SCRIPT = """
import atexit
from kpa.runtime.processes import _distributed

atexit.register(lambda: print("left", not group.is_initialized()))  # the first registered runs last
_distributed().destroy_process_group()
group = _distributed()
print("again", group.is_initialized())
"""


def test_a_group_that_the_caller_ended_is_started_again_and_left_at_exit():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        launch = {
            "MASTER_ADDR": "127.0.0.1",
            "MASTER_PORT": str(probe.getsockname()[1]),
            "WORLD_SIZE": "1",
            "RANK": "0",
        }
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | launch, capture_output=True, text=True, timeout=120
    )
    assert (run.returncode, run.stdout.splitlines()[-2:]) == (0, ["again True", "left True"])
