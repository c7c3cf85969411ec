"""`--judge-url`, against a scripted server that takes "park" in a sentence for a yes."""

import os
from pathlib import Path

import pytest

import kpa
from kpa.cli import main
from kpa.coding.heads import ANALYST, EXAMPLE
from kpa.frame.settings import Settings
from kpa.pipeline.models import Models
from tests.chat_stand_in import Raw, serving

ROOT = Path(__file__).parents[2]
SURVEY = ROOT / "examples" / "library-survey.csv"


def parking(request):
    return "Yes" if "park" in request.text().lower() else "No"


def summarize(**options):
    return kpa.summarize(SURVEY, **{"key_points": ["Parking"], "progress": False, "scorer": "bininc", **options})


def answers(summary):
    return [answer for heads in summary.coding.heads.values() for head in heads for answer in head.answers]


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Only the judge's cache is new, so the fast copies of the models are not made again."""
    monkeypatch.setattr("kpa.coding.chat_cache.cache_folder", lambda name: tmp_path / name)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1," + os.environ.get("no_proxy", ""))
    with serving(parking) as server:
        yield server


@pytest.fixture
def command(server, tmp_path):
    (tmp_path / "codes.txt").write_text("Parking\n")
    flags = ["--out", tmp_path / "out", "--key-points", tmp_path / "codes.txt", "--quiet", "--judge", "tiny"]
    return list(map(str, ["summarize", SURVEY, *flags, "--judge-url", f"{server.origin}/v1?key=secret-in-url"]))


def test_the_counts_follow_the_model_and_a_rerun_asks_nothing(server):
    summary = summarize(judge="tiny", judge_url=server.origin)
    assert summary.matches
    assert 0 < len(server.requests) <= 40
    server.requests.clear()
    assert summarize(judge="tiny", judge_url=server.origin).matches == summary.matches
    assert not server.requests
    server.script = lambda _: "No"
    assert len(summarize(judge="strict", judge_url=server.origin).matches) < len(summary.matches) / 2


@pytest.mark.parametrize("name", [ANALYST, EXAMPLE])
def test_no_model_passes_for_the_analyst(server, name, tiny_sbert, tmp_path, monkeypatch):
    by = {answer.by for answer in answers(summarize(judge=name, judge_url=server.origin))}
    assert by == {f"language model: {name}"}
    (tmp_path / name).symlink_to(tiny_sbert)
    monkeypatch.chdir(tmp_path)
    models = Models(Settings(judge=name, precision="fp32"), None, progress=False, shared=False)
    assert models.judge(None, english=True, multilingual=False).name == f"./{name}"


def test_the_command_says_what_is_sent_and_left_unanswered_and_keeps_no_key(
    server, command, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("KPA_JUDGE_KEY", "secret-in-environment")
    server.script = lambda r: f"{r.path} {r.authorization}" if r is server.requests[0] else parking(r)
    main(command)
    shown = capsys.readouterr()
    assert f"'tiny' at {server.origin} will be sent" in shown.err
    assert "left 1 of 40 cases unanswered" in shown.err
    assert "secret-in" not in shown.out + shown.err
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"secret-in" in file.read_bytes()]


def test_a_stored_summary_keeps_the_answers_and_leads_to_no_server(server, tmp_path):
    first = summarize(judge="tiny", judge_url=server.origin)
    first.save(tmp_path / "out")
    server.requests.clear()
    stored = kpa.Summary.load(tmp_path / "out")
    for options in {}, {"judge": stored.settings.judge}:
        later = summarize(key_points=tmp_path / "out", extend=True, max_key_points=2, sides="never", **options)
        assert len(later.key_points) == 2
        assert set(answers(first)) <= set(answers(later))
    assert not server.requests


def test_a_failing_judge_ends_the_command_and_writes_nothing(server, command, tmp_path, capsys):
    server.script = lambda _: Raw(200, "<html>")
    with pytest.raises(SystemExit, match="1"):
        main(command)
    assert "error: The language model 'tiny'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_flags_that_do_not_go_together_are_refused(server):
    with pytest.raises(kpa.KpaError, match="needs the name of a model"):
        summarize(judge_url=server.origin)
    with pytest.raises(kpa.KpaError, match=r"^--judge is an address\. Give that as --judge-url"):
        summarize(judge=server.origin)
