"""`kpa review`, run as a command and used in Chromium."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pandas as pd
import pytest

import kpa
from kpa.frame.result import own_rows
from kpa.frame.supplied import read_frame
from tests import browsers


@contextmanager
def reviewing(out):
    command = [sys.executable, "-m", "kpa", "review", str(out), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def post(address, name, body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request("POST", parts.path + name, json.dumps(body or {}), headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def change(step, version="", **details):
    return {"version": version, "change": {"step": step, **details}}


class Analyst:
    def __init__(self, tab, address):
        self.tab, self.page = tab, tab.page
        tab.open(address, {"width": 1280, "height": 800})
        self.settle()

    def settle(self):
        self.tab.wait("document.body.getAttribute('aria-busy') === 'false'")

    def __call__(self, action, *arguments):
        getattr(self.page.keyboard if action == "press" else self.page, action)(*arguments)
        self.settle()

    def choose(self, label):
        self("click", f'#tree .kpa-line:has(.kpa-text:text-is("{label}"))')

    def labels(self):
        return self.tab.texts("#tree .kpa-text")[:-1]

    def count(self):
        return int(*self.tab.texts('#tree [aria-current="true"] .kpa-count'))


def edit(do):
    do.choose("The wifi is slow")
    before = do.count()
    do("click", "#comments li:first-child .chip[data-code=WIFI]")
    assert do.count() < before
    for label, going_on in ("Wifi", "#apply"), ("Web", "#save"), ("Net", "#tree .leftover .kpa-line"):
        do("fill", "#point [name=text]", label)
        do("click", going_on)
        assert label in do.labels()
    do.choose("Net")
    do("fill", "#point [name=text]", "")
    do.choose("Net")
    assert do.page.input_value("#point [name=text]") == "Net"
    do("fill", "#point [name=text]", "Internet")
    do("select_option", "#move", "PARK")
    assert do.tab.texts("#tree li li .kpa-text").count("Internet") == 1
    do.choose("Open on Sundays")
    do("select_option", "#merge", "HOURS")
    do("click", "#delete")
    assert sorted(do.labels()) == ["Internet", "Parking is hard to find"]
    do("click", "#undo")
    assert "Open for longer" in do.labels() and "Open on Sundays" not in do.labels()


def add(do):
    do.choose("Matched no key point")
    do("click", "#offers button")
    offered = do.page.input_value("#adding [name=text]")
    do("fill", "#adding [name=text]", "Internet")
    do("click", "#add")
    assert "already" in do.tab.texts("#refusal")[0]
    do("fill", "#adding [name=text]", offered)
    do("click", "#add")
    assert len(do.labels()) == 4 and do.count() > 1
    do("fill", "#search", "onerror")
    do.tab.wait("document.querySelector('#panel-count').textContent.startsWith('1 comment ')")
    do("click", "#comments .make")
    do("click", "#add")
    assert sum("<img src=x" in label for label in do.labels()) == 1
    do("select_option", "#comments li:first-child select", "HOURS")
    assert "Open for longer" in do.tab.texts("#comments li:first-child .chip")
    assert not do.tab.accessibility_faults()


def teach(do):
    do("click", "[data-mode=teach]")
    do.choose("Parking is hard to find")
    asked = []
    for key in "ynsn":
        asked += do.tab.texts("#question small")
        do("press", key)
    assert len(set(asked)) == 4 and do.tab.texts("#progress")[0].startswith("3 answers")
    assert not do.tab.accessibility_faults()
    return int(asked[0].split()[1])


def audit(do):
    do("click", "[data-mode=audit]")
    for key in [*["Enter"] * 5, "Control+z"]:
        do("press", key)
    do("click", "#codes input")
    do("press", "u")  # as in typing "hours"
    do("press", "Control+z")
    assert do.tab.texts("#audited") == ["4 random comments audited"]
    do("check", "#blind")
    assert not do.page.locator("#codes :checked").count()
    do("fill", "#filter", "inter")
    do("press", "Enter")
    row = int(do.tab.texts("#sampled small")[0].split()[1])
    do("press", "Enter")
    do.tab.wait("document.querySelector('.kpa-audit').textContent.includes('audit of 5')")
    assert all("too few audited" in words for words in do.tab.texts(".kpa-estimate") or [""])
    assert do.tab.texts("#narrowing figcaption") and not do.tab.accessibility_faults()
    return row


def test_an_analyst_edits_teaches_and_audits(out, tmp_path):
    with reviewing(out) as (process, address), browsers.chromium(tmp_path) as tab:
        do = Analyst(tab, address)
        edit(do)
        add(do)
        taught, audited = teach(do), audit(do)
        assert tab.page.title() != "ran" and not tab.texts("#error")
        [refusal] = [str(fault) for fault in tab.faults if not str(fault).startswith(address)]
        assert "400" in refusal  # of the label that was taken

        version = post(address, "counts")[1]["version"]
        post(address, "change", change("move", version, code="HOURS", parent="PARK"))
        do("press", "Enter")
        assert "Another tab" in tab.texts("#error")[0] and tab.texts("#audited") == ["5 random comments audited"]
        counts = sorted(map(int, tab.texts("#tree .kpa-count")[:-1]))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    saved = kpa.Summary.load(out)
    rows = {point.code: own for point, own in zip(saved.key_points, own_rows(saved), strict=True)}
    assert taught in rows["PARK"] and [code for code in rows if audited in rows[code]] == ["WIFI"]
    assert sorted(point.subtree_comments for point in saved.key_points) == counts


def test_what_is_typed_while_the_server_works_stays(out, tmp_path):
    def type_meanwhile(route):
        do.page.fill("#point [name=description]", "Longer days")
        route.continue_()

    with reviewing(out) as (_, address), browsers.chromium(tmp_path) as tab:
        do = Analyst(tab, address)
        do("fill", "#point [name=text]", "Hours")
        do.page.route("**/change", type_meanwhile)
        do("click", "#apply")
        assert "Hours" in do.labels() and do.page.input_value("#point [name=description]") == "Longer days"


def test_a_tab_that_is_out_of_date_catches_up_and_keeps_its_ticks(out, tmp_path):
    def elsewhere(step, **details):
        post(address, "change", change(step, post(address, "counts")[1]["version"], **details))

    def ticked():
        return [label.strip() for label in tab.texts("#codes label:has(:checked)")]

    with reviewing(out) as (_, address), browsers.chromium(tmp_path) as tab:
        do = Analyst(tab, address)
        elsewhere("delete", code="PARK")
        do.choose("Parking is hard to find")
        assert "Another tab" in tab.texts("#error")[0] and "Parking is hard to find" not in do.labels()
        do("click", "[data-mode=audit]")
        do("check", "#blind")
        do("check", "#codes [value=HOURS]")
        elsewhere("describe", code="WIFI", text="Open", description="")
        do("click", "#confirm")
        assert "Another tab" in tab.texts("#error")[0] and ticked() == ["Open for longer"]
        do("fill", "#filter", "open")
        do("press", "Enter")
        assert ticked() == ["Open", "Open for longer"]


def test_striking_out_a_match_strikes_out_those_under_it(out, tmp_path):
    with reviewing(out) as (_, address), browsers.chromium(tmp_path) as tab:
        do = Analyst(tab, address)
        do.choose("Open for longer")
        both = do.page.locator("#comments li:has([data-code=HOURS]):has([data-code=SUNDAY])").first
        for pressed in "false", "true":
            both.locator("[data-code=HOURS]").click()
            do.settle()
            assert both.locator("[data-code=SUNDAY]").get_attribute("aria-pressed") == pressed


def test_the_server_lets_nobody_else_in_and_a_kill_loses_nothing(out):
    decide = partial(change, "decide", code="PARK", row=0, matches=True)
    with reviewing(out) as (_, address):
        root = address.rsplit("/", 2)[0]
        assert root.startswith("http://127.0.0.1:")
        for where, headers in [
            (f"{root}/", {}),
            (f"{root}/guess/", {}),
            (address, {"Host": "example.org"}),
            (address, {"Origin": "http://example.org"}),
        ]:
            assert post(where, "change", decide(), **headers)[0] == 403
        for body, message in [
            (decide(code="NONE"), "No key point has the code"),
            (decide(row=999), "no row 999"),
            (decide(matches="yes"), "Expected `bool`"),
            (change("move", code="HOURS", parent="SUNDAY"), "under itself"),
            (change("merge", code="PARK", into="PARK"), "into itself"),
            (change("add", text=" "), "needs a label"),
            (change("add", text="open on  sundays"), "already"),
            (change("describe", code="PARK", text="Parking", description="", side="pro"), "No comment is on the side"),
            (change("undo"), "nothing to undo"),
        ]:
            status, answer = post(address, "change", body)
            assert status == 400 and message in answer["error"]
        with pytest.raises(kpa.KpaError, match="in use by another kpa process"):
            kpa.Review(out)
        assert [post(address, "change", decide(row=row))[0] for row in (0, 1)] == [200, 409]
    assert list(read_frame(out).decisions.final.values()) == [{"PARK": True}]


def edit_sheet(out, code, **cells):
    sheet = pd.read_csv(out / "key_points.csv", dtype=str, keep_default_na=False)
    sheet.loc[sheet["code"] == code, list(cells)] = list(cells.values())
    sheet.to_csv(out / "key_points.csv", index=False)


@pytest.mark.parametrize(("before", "meanwhile"), [("Too few spaces", None), (None, "Too few spaces")])
def test_ending_a_review_writes_the_sheets_edits_even_if_nothing_else_was_done(out, before, meanwhile):
    if before:
        edit_sheet(out, "PARK", text=before)
    with reviewing(out) as (process, address):
        post(address, "change", change("undo"))  # refused, but it is answered only once the server runs
        if meanwhile:
            edit_sheet(out, "PARK", text=meanwhile)
        process.terminate()
        assert process.wait() == 0
    assert "Too few spaces" in (out / "report.html").read_text(encoding="utf-8")


def test_an_unsaved_rename_keeps_a_description_that_the_sheet_gets_later(out):
    with reviewing(out) as (_, address):
        assert (
            post(address, "change", change("describe", code="PARK", text="Spaces", description="", side=""))[0] == 200
        )
    edit_sheet(out, "PARK", description="Nowhere to leave a car", side="negative")
    [point] = [point for point in kpa.Review(out).save().key_points if point.code == "PARK"]
    assert (point.text, point.description, point.side) == ("Spaces", "Nowhere to leave a car", "negative")


def test_a_sheet_that_is_saved_during_a_review_is_taken_in(out):
    review = kpa.Review(out)
    edit_sheet(out, "PARK", text="Too few spaces")
    assert "Too few spaces" in [point.text for point in review.save().key_points]


@pytest.mark.parametrize("key", ["ArrowDown", "o"])
def test_a_key_in_the_menu_merges_nothing_until_the_choice_is_confirmed(out, tmp_path, key):
    with reviewing(out) as (_, address), browsers.chromium(tmp_path) as tab:
        do = Analyst(tab, address)
        before = do.labels()
        do("focus", "#merge")
        do("press", key)
        do("press", key)
        assert do.labels() == before
        do("press", "Enter")
        do.tab.wait(f"document.querySelectorAll('#tree .kpa-text').length === {len(before)}")
