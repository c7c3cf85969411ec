"""The judge against a scripted server. A case's sentence is its number."""

import logging
import socket
import traceback

import numpy as np
import pytest

from kpa.coding import chat_server
from kpa.coding.chat_address import KEY_VARIABLE
from kpa.coding.chat_judge import AT_A_TIME, RECENT, ChatJudge
from kpa.coding.heads import Head
from kpa.coding.judges import Case
from kpa.errors import KpaError
from tests.chat_stand_in import HANG, HANG_UP, Raw, completion, serving

NONSENSE = [
    *("Bananas", Raw(200, "<html>"), Raw(200, "[]"), Raw(200, "{}"), Raw(200, '{"choices": []}')),
    *(Raw(200, '{"choices": [{"message": {"content": 7}}]}'), completion(None), Raw(413), Raw(400, "too long")),
]
PASSING = [Raw(429), Raw(500, '{"error": "out of memory"}'), Raw(503, '["an error as a list"]'), HANG_UP]


def cases(count):
    return [Case(str(number), Head("Even numbers"), "Which number?") for number in range(count)]


def truthful(request):
    return "No" if int(request.text()) % 2 else "Yes"


def truth(count):
    return [1 - number % 2 for number in range(count)]


@pytest.fixture(autouse=True)
def pauses(monkeypatch, tmp_path):
    """The pauses are noted, and not taken."""
    monkeypatch.setenv("KPA_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(chat_server, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def server():
    with serving(truthful) as server:
        yield server


@pytest.fixture
def judge(server):
    return ChatJudge("tiny", server.origin)


def test_each_case_is_asked_once_and_answered_in_its_place(server, judge):
    assert judge(cases(9) * 2).tolist() == truth(9) * 2
    assert len(server.requests) == 9
    request = server.requests[0]
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "tiny")
    assert (request.text("Code"), request.text("People were asked")) == ("Even numbers", "Which number?")
    assert judge.take_notes() == []


def test_log_probabilities_are_used_where_the_server_gives_them(server, judge):
    server.script = lambda request: completion("Yes", Yes=0.6, No=0.2) if request.body["logprobs"] else "Yes"
    assert judge(cases(1)) == pytest.approx([0.75])


@pytest.mark.parametrize("refused", ["logprobs", "temperature"])
def test_a_parameter_that_the_server_refuses_is_dropped_for_good(server, judge, refused):
    server.script = lambda request: Raw(400) if refused in request.body else truthful(request)
    assert judge(cases(20)).tolist() == truth(20)
    assert len({request.text() for request in server.requests if refused in request.body}) <= AT_A_TIME


CUT_OFF = Raw(200, '{"choices": [{"message": {"content": "Based on the"}, "finish_reason": "length"}]}')


@pytest.mark.parametrize("cut_off", ["", "<think>Yes, let me", CUT_OFF])
def test_a_model_that_thinks_first_is_given_room(server, judge, cut_off):
    server.script = lambda r: cut_off if r.body["max_tokens"] < 100 else f"<think>Yes, let me see</think>{truthful(r)}"
    assert judge(cases(6)).tolist() == truth(6)


@pytest.mark.parametrize("failure", PASSING)
def test_a_passing_failure_is_waited_out(server, judge, pauses, failure):
    server.script = lambda request: failure if len(server.requests) < 3 else truthful(request)
    assert judge(cases(1)).tolist() == [1]
    assert pauses == list(chat_server.PAUSES[:2])


def test_a_server_says_how_long_to_wait_within_reason(server, judge, pauses):
    replies = iter([Raw(429, headers={"retry-after": 7}), "Yes", Raw(429, headers={"retry-after": 86400})])
    server.script = lambda _: next(replies)
    assert judge(cases(1)).tolist() == [1]
    assert np.isnan(judge(cases(2))[1])
    assert pauses == [7]


def test_a_server_that_hangs_is_given_up(server, monkeypatch):
    monkeypatch.setattr(chat_server, "TIMEOUT", 0.05)
    server.script = lambda _: HANG
    with pytest.raises(KpaError, match=r"no reply came in 0\.05 seconds"):
        ChatJudge("tiny", server.origin)(cases(100))


@pytest.mark.parametrize("failure", NONSENSE + PASSING)
def test_a_few_unanswered_cases_are_said_and_asked_again_next_time(server, judge, failure):
    server.script = lambda request: failure if request.text() == "1" else truthful(request)
    np.testing.assert_array_equal(judge(cases(6)), [1, np.nan, 1, 0, 1, 0])
    assert all(request.body["logprobs"] for request in server.requests if request.text() == "5")
    assert ["left 1 of 6 cases unanswered" in note for note in judge.take_notes()] == [True]
    assert judge.take_notes() == []

    server.script, server.requests = truthful, []
    assert ChatJudge("tiny", server.origin)(cases(6)).tolist() == truth(6)
    assert [request.text() for request in server.requests] == ["1"]


def test_a_judge_that_begins_to_fail_stops_the_run_and_its_answers_stay(server, judge):
    server.script = lambda request: truthful(request) if int(request.text()) < 30 else "Bananas"
    with pytest.raises(KpaError, match=r"of the last 20 cases unanswered.*'Bananas' was neither yes nor no.*cached"):
        judge(cases(500))
    assert len(server.requests) <= 30 + RECENT

    server.script, server.requests = truthful, []
    assert ChatJudge("tiny", server.origin)(cases(35)).tolist() == truth(35)
    assert len(server.requests) == 5


def test_a_short_run_that_mostly_fails_stops_too(server, judge):
    server.script = lambda request: "Bananas" if int(request.text()) % 3 else "Yes"
    with pytest.raises(KpaError, match="unanswered"):
        judge(cases(9))


def test_a_judge_that_grants_everything_is_doubted(server, judge):
    server.script = lambda _: "Yes"
    judge(cases(20))
    assert "said yes to every case" in judge.take_notes()[0]


@pytest.mark.parametrize(("status", "way_out"), [(401, KEY_VARIABLE), (402, "credit"), (404, "the model's name")])
def test_a_refusal_that_will_not_pass_stops_the_run_at_once(server, judge, status, way_out):
    server.script = lambda _: Raw(status)
    with pytest.raises(KpaError, match=f"status {status}.*{way_out}"):
        judge(cases(100))
    assert len(server.requests) <= AT_A_TIME


def test_a_server_that_is_not_running_is_said_at_once(pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(KpaError, match=r"can't be reached.*Start it"):
            ChatJudge("tiny", f"http://127.0.0.1:{deaf.getsockname()[1]}")(cases(1))
    assert pauses == []


def test_offline_mode_is_named_as_the_cause(judge, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(KpaError, match="HF_HUB_OFFLINE"):
        judge(cases(1))


def test_the_cache_is_for_one_model_holds_no_text_and_survives_damage(server, judge, tmp_path):
    judge(cases(3))
    (file,) = tmp_path.rglob("*.jsonl")
    assert "Even" not in file.read_text()
    file.write_bytes(b"\xff\n" + file.read_bytes()[:-3])
    for model, requests in ("tiny", 4), ("tiny", 4), ("other", 7):
        assert ChatJudge(model, server.origin)(cases(3)).tolist() == truth(3)
        assert len(server.requests) == requests


def test_a_cache_that_cannot_be_written_is_found_before_anything_is_asked(server, tmp_path):
    (tmp_path / "judges").touch()
    with pytest.raises(KpaError, match="KPA_CACHE"):
        ChatJudge("tiny", server.origin)


def test_a_server_gets_the_judges_key_and_never_the_hub_token(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_dummy")
    ChatJudge("tiny", server.origin)(cases(1))
    monkeypatch.setenv(KEY_VARIABLE, "dummy-key\n")
    ChatJudge("other", server.origin.upper())(cases(1))
    assert [request.authorization for request in server.requests] == ["Bearer no-key", "Bearer dummy-key"]


@pytest.mark.parametrize("status", [200, 400, 401, 404, 500])
@pytest.mark.parametrize("url", ["http://{}", "http://me:secret%21@{}", "http://{}/secret-in-a-path/v1?key=secret+1"])
def test_no_key_is_shown_even_if_the_server_repeats_it(server, monkeypatch, caplog, status, url):
    monkeypatch.setenv(KEY_VARIABLE, "secret-of-the-environment")
    caplog.set_level(logging.INFO)

    def repeat(request):
        heard = f"{request.path} {request.authorization}"
        return heard if status == 200 else Raw(status, heard)

    server.script = repeat
    judge = ChatJudge("tiny", url.format(server.origin.removeprefix("http://")))
    with pytest.raises(KpaError) as raised:
        judge(cases(1))
    shown = "".join([*traceback.format_exception(raised.value), judge.notice, judge.name, caplog.text])
    assert "secret" not in shown
    assert server.requests[0].authorization.split()[1] not in shown


def test_the_notice_says_whether_the_sentences_leave_the_machine(judge):
    assert "up to 40 sentences" in judge.notice
    assert judge.notice.endswith("is on this machine.")
    assert ChatJudge("tiny", "https://example.org/v1").notice.endswith("will leave this machine.")
    assert ChatJudge("tiny", "http://example.org/v1").notice.endswith("unencrypted.")
