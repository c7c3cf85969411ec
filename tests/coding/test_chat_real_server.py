"""The judge against a real server on this machine, if `KPA_TEST_JUDGE_URL` names one. Any model will do."""

import os
from pathlib import Path

import pytest

import kpa
from kpa.coding.chat_address import Address
from kpa.coding.chat_judge import ChatJudge
from kpa.coding.chat_server import ChatServer
from kpa.coding.heads import Head
from kpa.coding.judges import Case
from kpa.tables.reading import read_table

URL, MODEL = os.environ.get("KPA_TEST_JUDGE_URL"), os.environ.get("KPA_TEST_JUDGE_MODEL", "local")
EXAMPLE = Path(__file__).parents[2] / "examples" / "library-survey.csv"


@pytest.fixture(autouse=True)
def asked(monkeypatch, tmp_path):
    """The prompts that reach the server. The judge's cache is new."""
    if not (URL and Address.of(URL).is_local):
        pytest.skip("set KPA_TEST_JUDGE_URL to an OpenAI-compatible server on loopback (docs/architecture.md)")
    monkeypatch.setattr("kpa.coding.chat_cache.cache_folder", lambda name: tmp_path / name)
    prompts, ask = [], ChatServer.ask
    monkeypatch.setattr(ChatServer, "ask", lambda server, prompt: prompts.append(prompt) or ask(server, prompt))
    return prompts


def test_every_case_gets_a_chance_whatever_its_text():
    texts = ["There is nowhere to park", 'A "quoted"\nline, 🚗 y más']
    chances = ChatJudge(MODEL, URL)([Case(text, Head("Parking is hard"), "What should change?") for text in texts])
    assert ((chances >= 0) & (chances <= 1)).tolist() == [True, True]


def test_a_summary_learns_from_the_servers_answers_and_a_rerun_asks_nothing(asked):
    comments = read_table(EXAMPLE).columns["comment"][:8]
    options = {"key_points": ["Parking is hard"], "judge": MODEL, "judge_url": URL, "progress": False}
    summary, count = kpa.summarize(comments, **options), len(asked)
    [[head]] = summary.coding.heads.values()
    assert [answer.by for answer in head.answers] == [f"language model: {MODEL}"] * count and count >= len(comments)
    assert kpa.summarize(comments, **options).coding == summary.coding and len(asked) == count
