"""The report as a reader uses it, in each browser that is installed."""

from dataclasses import replace

import pytest

from kpa.estimates.audit_order import AuditOrder
from kpa.frame.decisions import Decisions, Scores, comment_key
from kpa.frame.records import KeyPoint
from kpa.report import page as report
from kpa.summary.split import save_split
from tests import browsers
from tests.handmade import MARKUP, hotel, second_wave, summary_of, town

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
PARKS, TRAFFIC, LIGHTS = (f'#tree [data-list="{id_}"]' for id_ in range(3))
SCROLLED = "document.getElementById('scroller').scrollTop"
QUOTES = [
    "It takes me an hour to cross the river",
    "Red lights hold me up at every corner",
    "We walk in the park every day of the year",
]


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as tab:
        yield tab


@pytest.fixture
def show(tab, tmp_path):
    """Opens a summary's report, and fails the test if it raises an error or asks for another file."""

    def show(summary, size=DESKTOP, view=""):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"  # a new one, so that the page is loaded anew
        file.write_text(report.render(summary), encoding="utf-8")
        tab.open(file.as_uri() + view, size)
        return tab

    tab.faults.clear()
    yield show
    assert not tab.faults


def two_years():
    """Traffic leads in 2024 and in all, and parks lead in 2025."""
    rows = [{QUOTES[0]: {1: 0.9}}] * 3 + [{QUOTES[1]: {1: 0.6, 2: 0.6}}] + [{QUOTES[2]: {0: 0.9}}] * 2 + [{"Hi": {}}]
    key_points = [KeyPoint(0, "Parks"), KeyPoint(1, "Jams"), KeyPoint(2, "Slow signals", parent_id=1)]
    columns = {"year": ["2024"] * 3 + ["2025"] * 4, "ward": list("aaaaabb")}
    return summary_of(rows, key_points, columns, compare_by=("year", "ward"))


def long_lists():
    rows = [{f"Comment {row}": {0: 1, 1: 1}} for row in range(70)]
    return summary_of(rows, [KeyPoint(id_, "a") for id_ in range(40)])


def choose(page, menu, start_of_name):
    page.focus(menu)
    page.press(*start_of_name)


def test_a_key_point_lists_its_subtree_closest_first_with_spans_marked_and_finer_points_named(show):
    page = show(town())
    assert page.texts("#comments :is(mark, .finer)") == [
        *("Traffic is bad.", "Too many cars."),
        *("The lights are slow.", "The lights are slow"),
        *("Red lights last forever.", "The lights are slow"),
    ]
    rows = [{"far": {0: 0.6}}, {"closest": {1: 0.9}}, {"close": {0: 0.8}}]
    page = show(summary_of(rows, [KeyPoint(0, "a"), KeyPoint(1, "b", parent_id=0)]))
    assert page.texts("#comments p") == ["closest", "close", "far"]


def test_the_unmatched_are_counted_at_the_top_and_listed_like_the_skipped(show):
    page = show(town())
    assert page.texts(".masthead a[data-list]") == ["2 match none"]
    page.click(".masthead a[data-list]")
    assert page.texts("#comments p") == ["=1+1", MARKUP]
    page.click('[data-list="skipped"]')
    assert page.texts("#comments small") == ["Row 6 · empty"]


def test_the_address_holds_the_view_and_back_undoes_one_step(show):
    view = "#panel-title, #panel-count"
    page = show(two_years())
    page.click(LIGHTS)
    choose(page, "#group-1", ["ArrowDown"])
    page.click('nav [href="#method"]')
    chosen, address = page.texts(view), page.run("() => location.hash")
    assert chosen == ["Slow signals", "0 comments (year: 2024), closest first"]
    page.back()
    assert page.texts(view) == ["Slow signals", "1 comment, closest first"]
    page.back()
    assert page.texts("#panel-title") == ["Jams"]
    assert show(two_years(), view=address).texts(view) == chosen


def test_an_address_that_no_longer_fits_shows_the_whole(show):
    assert show(two_years(), view="#point=K9&list=x&by.year=1999").texts("#panel-title, #base") == [
        "7 comments",
        "Jams",
    ]


def test_heading_order_and_quotes_follow_the_groups(show):
    page = show(two_years(), view="#by.year=2025")
    assert page.texts("#scope, .figures b") == ["year: 2025", "4", "3", "75.0%", "1"]
    assert page.texts("#tree :is(.kpa-text, q)")[:4] == ["Parks", QUOTES[2], "Jams", QUOTES[1]]
    choose(page, "#group-2", "b")
    assert page.texts("#scope, #comment-count, #tree q") == ["year: 2025, ward: b", "2", QUOTES[2]]


def test_a_group_is_recounted_with_weights(show):
    figures = f"#base, {TRAFFIC} :is(.kpa-share, .kpa-count)"
    page = show(town(compare_by="year", weight_column="weight"), view="#by.year=2025")
    assert page.texts(figures) == ["4 comments (year: 2025), weighted by weight", "25.0%", "1"]
    choose(page, "#group-1", "A")
    assert page.texts(figures) == ["6 comments, weighted by weight", "62.5%", "3"]


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_praise_and_complaint_share_the_first_screen(show, size):
    key_points = [KeyPoint(id_, f"Point {id_}", side="negative" if id_ == 29 else "positive") for id_ in range(30)]
    page = show(summary_of([{"a": dict.fromkeys(range(30), 1)}] + [{"b": {0: 1}}] * 15, key_points), size)
    assert page.texts("#overview h2") == ["Positive the largest points", "Negative the largest points"]
    assert page.texts(".kpa-totals span span") == ["100.0%", "6.3%"]
    assert page.run("""() => document.querySelector('[data-list="29"]').getBoundingClientRect().bottom < innerHeight""")


def test_a_search_finds_and_marks_whole_words_and_phrases(show):
    texts = [
        "🚗 Public ART, please",
        "A smart start in public",
        "Artists at the café",
        "Arts for the public",
        "我喜欢艺术馆",
        "ＷｉＦｉ ５分のﾊﾞｽ",
    ]
    page = show(
        summary_of([{text: {int(row > 0): 1}} for row, text in enumerate(texts)], [KeyPoint(0, "a"), KeyPoint(1, "b")])
    )
    page.focus("#search")
    page.press(*'"public art"')
    page.wait("location.hash.endsWith('art%22')")
    assert page.texts("#tree .kpa-text, mark.found") == ["a", "Public ART"]
    marks = {
        "art": ["ART", "Arts"],
        '"art"': ["ART"],
        "art* cafe": ["Artists", "café"],
        "“the public”": ["the public"],
        "艺术": ["艺术"],
        "wifi 5分 バス": ["ＷｉＦｉ", "５分", "ﾊﾞｽ"],
        "(": [],
    }
    for query, expected in marks.items():
        page.run("(query) => { document.getElementById('search').value = query; }", query)
        page.focus("#search")
        page.press("Enter")
        assert page.texts("mark.found") == expected, query


def test_markup_stays_text_wherever_the_user_can_put_it(show):
    key_point = KeyPoint(0, MARKUP, (MARKUP,), side=MARKUP, code=MARKUP, description=MARKUP)
    summary = summary_of([{MARKUP: {0: 1}}], [key_point], {MARKUP: [MARKUP]}, compare_by=MARKUP, title=MARKUP)
    page = show(replace(summary, notes=(MARKUP,)))
    page.click(PARKS)
    assert page.run("() => [document.title, document.images.length]") == [MARKUP, 0]
    assert page.texts("#comments mark") == [MARKUP]


def test_enter_then_down_scrolls_the_comments_which_come_a_page_at_a_time(show):
    page = show(long_lists())
    page.focus(TRAFFIC)
    page.press("Enter", "ArrowDown")
    page.wait(SCROLLED)
    assert (page.run("() => scrollY"), len(page.texts("#comments li"))) == (0, 50)
    page.click("#more")
    assert (len(page.texts("#comments li")), page.texts("#more")) == (70, [])


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_keyboard_leads_to_the_comments_and_back(show, size):
    page = show(town(), size)
    page.focus(TRAFFIC)
    page.press("Tab", "Enter")
    assert page.texts("#panel:focus-within h2") == ["The lights are slow"]
    page.press("Escape")
    page.wait(f"document.activeElement.matches('{LIGHTS}')")


def test_on_a_phone_each_list_starts_at_its_top_and_back_closes_it(show):
    page = show(long_lists(), PHONE)
    page.click(PARKS)
    assert page.run(f"() => {{ {SCROLLED} = 500; return {SCROLLED}; }}") == 500
    page.click("#close")
    page.wait("!location.hash")
    page.click(TRAFFIC)
    assert page.run(f"() => {SCROLLED}") == 0
    page.back()
    assert not page.texts("#panel")


def test_nothing_is_wider_than_a_phone(show):
    long = "w" * 150
    key_points = [KeyPoint(id_, long, (long,), side=long + side) for id_, side in enumerate("ab")]
    page = show(summary_of([{long: {0: 1}}], key_points, {long: [long]}, compare_by=long), PHONE)
    assert page.run("() => document.documentElement.scrollWidth") <= PHONE["width"]


def test_print_has_the_whole_tree_and_the_quotes_of_the_screen(show):
    quotes = show(two_years()).texts("q")
    page = show(two_years(), view="#search=river&finer=hidden")
    assert page.texts("#tree .kpa-text") == ["Jams"]
    tree = page.printed().partition("Overtime")[0]
    assert quotes == [QUOTES[0], QUOTES[2]]
    assert not [text for text in ("Parks", "Slow signals", *quotes) if text.replace(" ", "") not in tree]
    assert "Row0" not in tree and "Showfiner" not in tree


def test_a_part_of_a_split_has_its_name_and_a_way_back(tab, tmp_path):
    save_split({"Old Town": town()}, "area", tmp_path)
    tab.open((tmp_path / "old-town/report.html").as_uri(), DESKTOP)
    assert tab.texts(".scope") == ["area: Old Town"]
    assert tab.run("() => document.getElementById('index').href") == (tmp_path / "index.html").as_uri()


def test_a_summary_without_key_points_still_lists_its_comments(show):
    assert show(summary_of([{"Hello": {}}], [])).texts("#comments p") == ["Hello"]


def test_axe_finds_no_fault(show, tmp_path):
    page = show(town(compare_by=("year", "weight")))
    assert page.accessibility_faults() == []
    if isinstance(page, browsers.ChromiumTab):  # axe takes seconds in Firefox, and its rules are the same
        assert show(second_wave()).accessibility_faults() == []
        assert show(town(), PHONE, "#point=K2&search=lights").accessibility_faults() == []
        save_split({"Old Town": town()}, "area", tmp_path / "split")
        page.open((tmp_path / "split/index.html").as_uri(), DESKTOP)
        assert page.accessibility_faults() == []


def test_the_counts_of_each_side_follow_the_chosen_group(show):
    page = show(hotel(compare_by="year"), view="#by.year=2025")
    assert page.texts(".kpa-totals b") == ["1", "5"] and page.texts(".kpa-totals span span") == ["16.7%", "83.3%"]
    assert page.texts('#tree [data-list="0"] .kpa-side-count b') == ["0", "2"]


def test_the_points_of_the_overview_are_in_the_order_of_their_weighted_shares(show):
    key_points = [KeyPoint(id_, f"Point {id_}", side="negative" if id_ else "positive") for id_ in range(3)]
    rows, weights = [{"a": {0: 1}}, {"b": {1: 1}}, {"b": {1: 1}}, {"c": {2: 1}}], {"weight": ["1", "1", "1", "13"]}
    page = show(summary_of(rows, key_points, weights, weight_column="weight"))
    assert page.texts('#overview [data-side="negative"] .kpa-share') == ["81.3%", "12.5%"]


def test_a_group_is_not_said_to_be_audited(show):
    summary = town(compare_by="year")
    answers = {comment_key(text): {"K1": False} for text in summary.texts}
    decisions = Decisions(audited=answers, forecasts={"K1": Scores()}, population=AuditOrder.of(summary).population)
    page = show(replace(summary, decisions=decisions))
    assert "An audit of 6" in page.texts("#tree .kpa-base")[0] and "A group" not in page.texts("#tree .kpa-base")[0]
    choose(page, "#group-1", "2")
    assert "An audit of" not in page.texts("#tree .kpa-base")[0] and "A group" in page.texts("#tree .kpa-base")[0]
