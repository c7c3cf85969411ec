"""Several processes are real. Other devices, and other machines' disks, are stood in for."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from kpa.runtime import hardware
from kpa.training.command_line import RunArguments

ROOT = Path(__file__).parents[2]


def read(file):
    return json.loads(file.read_text())


@pytest.fixture(scope="module")
def launched(kpm_flags, tiny_backbone, tiny_sbert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--main_process_port", port]
    launch += ["--config_file", ROOT / "configs/two_cpu_processes.yaml", "-m", "tests.training.two_processes"]
    flags = kpm_flags(folder, "--model_name_or_path", tiny_backbone("bert", 2))
    subprocess.run([*launch, folder, tiny_sbert, *flags], check=True, cwd=ROOT, timeout=400)
    return folder


@pytest.mark.parametrize("architecture", ["bi", "cross"])
def test_two_unlike_processes_train_and_predict_as_one_does(architecture, launched, run_kpm, tmp_path):
    two = launched / architecture
    assert read(two / "all_results.json")["world_size"] == 2
    one = run_kpm(tmp_path, "--do_train", "false", "--model_name_or_path", two)
    for name in "predictions_dev.json", "predictions_test.json":
        assert read(two / name) == {id: pytest.approx(scores, abs=1e-5) for id, scores in read(one / name).items()}


def test_a_selection_runs_and_resumes_on_machines_that_share_no_disk(launched):
    first, second = (launched / f"disk{rank}" for rank in (0, 1))
    (one,), (other,) = (disk.glob("out/runs/*/*/test/predictions_test.json") for disk in (first, second))
    assert one.relative_to(first) == other.relative_to(second) and read(one) == read(other)
    for disk in first, second:
        before, after = read(disk / "times.json")
        assert len(before) == 6 and before == after


@pytest.fixture
def four_gpus(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    yield
    monkeypatch.undo()
    RunArguments(output_dir="unused")  # which resets accelerate's shared state


def test_one_process_uses_one_gpu_and_the_batch_size_that_was_asked(four_gpus):
    args = RunArguments(output_dir="unused", per_device_train_batch_size=8)
    assert (str(args.device), args.n_gpu, args.train_batch_size) == ("cuda:0", 1, 8)


def test_a_launch_on_the_processor_leaves_the_gpu_alone(four_gpus, monkeypatch):
    assert hardware.best_device().type == "cuda"
    monkeypatch.setenv("ACCELERATE_USE_CPU", "True")  # what configs/one_cpu.yaml sets
    assert RunArguments(output_dir="unused").device.type == hardware.best_device().type == "cpu"


def test_use_cpu_keeps_every_model_of_the_run_off_the_gpu(four_gpus, monkeypatch):
    monkeypatch.setenv("ACCELERATE_USE_CPU", "False")
    assert RunArguments(output_dir="unused", use_cpu=True).device.type == hardware.best_device().type == "cpu"
