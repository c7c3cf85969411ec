import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from kpa.frame.records import KeyPoint
from kpa.report import page as report
from tests.handmade import MARKUP, summary_of, town

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
TRAFFIC = '[data-list="1"]'


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a summary's report, and fails the test if it raises an error or asks for another file."""
    file, faults = tmp_path / "report.html", []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url == file.as_uri() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(summary, size=DESKTOP, media="screen"):
        file.write_text(report.render(summary), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.emulate_media(media=media)
        tab.goto(file.as_uri())
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_a_key_point_opens_its_subtrees_comments_with_the_spans_marked(show):
    page = show(town())
    assert texts(page, "#comments mark") == [
        "Traffic is bad.",
        "Too many cars.",
        "The lights are slow.",
        "Red lights last forever.",
    ]
    page.click('[data-list="0"]')
    assert texts(page, "#panel-title, #comments p") == ["The parks are lovely", "The parks are lovely."]


def test_unmatched_and_skipped_rows_are_listed(show):
    page = show(town())
    page.click('[data-list="unmatched"]')
    assert texts(page, "#comments p") == ["=1+1", MARKUP]
    page.click('[data-list="skipped"]')
    assert texts(page, "#comments small") == ["Row 6 · empty"]


def test_markup_stays_text_wherever_the_user_can_put_it(show):
    key_point = KeyPoint(0, MARKUP, (MARKUP,), side=MARKUP)
    summary = summary_of([{MARKUP: {0: 1}}], [key_point], {MARKUP: [MARKUP]}, compare_by=MARKUP, topic=MARKUP)
    summary = replace(summary, notes=(MARKUP,))
    page = show(summary)
    assert (page.title(), page.locator("img").count()) == (MARKUP, 0)
    assert texts(page, "#comments mark") == [MARKUP]
    assert "<img" not in summary._repr_html_()


def test_a_search_lists_what_it_finds_and_hides_the_other_key_points(show):
    page = show(town())
    page.fill("#search", "LIGHTS slow")
    expect(page.locator("#comments p")).to_have_text(["Hello 🚗🚗. The lights are slow."])
    assert texts(page, ".kpa-text:visible") == ["Traffic is bad", "The lights are slow"]


def test_a_group_recounts_the_tree_and_names_its_base(show):
    page = show(town(compare_by="year", weight_column="weight"))
    figures = f"#base, {TRAFFIC} :is(.kpa-share, .kpa-count)"
    whole = texts(page, figures)
    page.select_option("#group", label="2025")
    assert texts(page, figures) == ["4 comments (year: 2025), weighted by weight", "25.0%", "1"]
    assert texts(page, "#comments p") == ["Red lights last forever."]
    page.select_option("#group", label="All")
    assert texts(page, figures) == whole == ["6 comments, weighted by weight", "62.5%", "3"]


def test_the_chart_marks_differences_by_more_than_colour(show):
    rows = [{"text": {0: float(row < 20)}} for row in range(60)]
    page = show(summary_of(rows, [KeyPoint(0, "a")], {"g": ["x"] * 30 + ["y"] * 30}, compare_by="g"))
    assert texts(page, ".chart .value, .chart .flag") == ["66.7%", "▲", "0.0%", "▼"]


def test_a_long_list_comes_a_page_at_a_time(show):
    page = show(summary_of([{f"Comment {row}": {0: 1}} for row in range(70)], [KeyPoint(0, "a")]))
    assert page.locator("#comments li").count() == 50
    page.click("#more")
    assert page.locator("#comments li").count() == 70
    assert page.is_hidden("#more")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_keyboard_leads_to_the_comments_and_back(show, size):
    page = show(town(), size)
    page.focus(TRAFFIC)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#panel-title:focus")).to_have_text("The lights are slow")
    page.keyboard.press("Escape")
    expect(page.locator('[data-list="2"]')).to_be_focused()


def test_nothing_is_wider_than_a_phone(show):
    long = "w" * 150
    summary = summary_of([{long: {0: 1}}], [KeyPoint(0, long, (long,))], {long: [long]}, compare_by=long)
    assert show(summary, PHONE).evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_print_has_a_quote_in_place_of_the_controls(show):
    quote = "It takes me an hour to cross the river on any weekday morning."
    page = show(summary_of([{quote: {0: 1}}], [KeyPoint(0, "Traffic is bad")]), media="print")
    assert texts(page, "q:visible") == [quote]
    assert page.is_hidden("#search") and page.is_hidden("#panel")


def test_a_summary_without_key_points_still_lists_its_comments(show):
    assert texts(show(summary_of([{"Hello": {}}], [])), "#comments p") == ["Hello"]


def test_the_report_leaves_out_the_users_other_columns():
    assert "someone@example.org" not in report.render(town(compare_by="year"))


def test_a_notebook_gets_the_tree_without_a_script():
    html = town()._repr_html_()
    assert html.index("Traffic is bad") < html.index("The lights are slow") < html.index("The parks")
    assert "<script" not in html
