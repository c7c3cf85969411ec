import re
from itertools import pairwise, product

import pytest
import sentencex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kpa.frame.records import Skipped
from kpa.pipeline.comments import headings_of, split_comments
from kpa.text.breaks import WINDOW
from kpa.text.casing import Casing
from kpa.text.headings import heading_of
from kpa.text.language import main_language
from kpa.text.markup import clean_text
from kpa.text.non_answers import NonAnswers
from kpa.text.sentences import MAX_WORDS
from kpa.text.words import count_words

FULL_LINE = "The scheme will move traffic onto the streets where we live."
MAIL = "From: Shop <a@b.example>\nSent: 5 May 2026\nTo: Al Ng\nSubject: Wifi\n\nIt is slow."
REPLY_ABOVE = "##- Please type your reply above this line -##"


def sentences(text, language="en"):
    return [text[span.start : span.end] for span in split_comments([text], language)[0]]


def letters(text):
    return [character for character in text.casefold() if character.isalnum()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee was kind. The wait was 2.5 hours!", ["Dr. Lee was kind.", "The wait was 2.5 hours!"]),
        ("1. Fix roads 2) More buses\r\n- Lower tax; cut waste", ["Fix roads", "More buses", "Lower tax", "cut waste"]),
        ("🙂 Nice park. Thank you!", ["🙂 Nice park."]),
        ("We need a plan B\u00a0. The bus is late.", ["We need a plan B\u00a0.", "The bus is late."]),
        ("Please run until 9. The seats are dirty.", ["Please run until 9.", "The seats are dirty."]),
        ("Open at 8. Close at 9. Stay open.", ["Open at 8.", "Close at 9.", "Stay open."]),
        ("Two things: 1. More buses 2. Lower fares", ["Two things:", "More buses", "Lower fares"]),
        ('The 55" is dim. Sound is good. The 32" is fine.', ['The 55" is dim.', "Sound is good.", 'The 32" is fine.']),
        ("So dirty :( Staff were kind. Nice pool :)", ["So dirty :(", "Staff were kind.", "Nice pool :)"]),
        ('Ugly "Yes! Vote now" signs (e.g. Dr. Lee)', ['Ugly "Yes! Vote now" signs (e.g. Dr. Lee)']),
        ('"Great hotel. Clean. Staff were kind."', ['"Great hotel.', "Clean.", 'Staff were kind."']),
        ('She said: "Nice room (big). Rude staff." Sad.', ['She said: "Nice room (big).', 'Rude staff."', "Sad."]),
        ('The ad said "Free bar. Great views." and lied.', ['The ad said "Free bar. Great views." and lied.']),
        ("The room (two beds incl. a cot) was dirty.", ["The room (two beds incl. a cot) was dirty."]),
        ("14. The bus is late", ["The bus is late"]),
        ("It is dirty on route B. Tickets cost a lot.", ["It is dirty on route B.", "Tickets cost a lot."]),
        (
            "Dirty seats...tickets cost a lot… the bus is late",
            ["Dirty seats...", "tickets cost a lot…", "the bus is late"],
        ),
        ("Fares are too high 😡 seats are dirty 🤢", ["Fares are too high 😡", "seats are dirty 🤢"]),
        ("Great staff 👍🏽👍🏽slow wifi :( cold rooms", ["Great staff 👍🏽👍🏽", "slow wifi :(", "cold rooms"]),
        ("Good value? No. Hot water? None. Why? Thanks", ["Good value? No.", "Hot water? None.", "Why?"]),
        ("Asked for towels. None provided.", ["Asked for towels.", "None provided."]),
        ("Staff were not friendly, helpful, or polite", ["Staff were not friendly, helpful, or polite"]),
        ("No pool, gym, or spa, slow wifi, rude staff", ["No pool, gym, or spa, slow wifi, rude staff"]),
        ("No parking, rude staff, no pool or gym", ["No parking,", "rude staff,", "no pool or gym"]),
        ("No pool, slow wifi, rude staff", ["No pool,", "slow wifi,", "rude staff"]),
        (
            "The people at the front desk weren't friendly, helpful or polite to any of us, and the lift was broken",
            [
                "The people at the front desk weren't friendly, helpful or polite to any of us,",
                "and the lift was broken",
            ],
        ),
        ("I wrote twice. No response.", ["I wrote twice.", "No response."]),
        ("<p>It&#39;s late.<br />Fares &amp; fees</p><p>N/A</p>", ["It&#39;s late.", "Fares &amp; fees"]),
        ("Late buses, high fares, dirty seats.", ["Late buses,", "high fares,", "dirty seats."]),
        ("Hulu,Netflix,, Peacock,...", ["Hulu,", "Netflix,,", "Peacock,..."]),
        ("Rent 1,500 or 2,000 pounds", ["Rent 1,500 or 2,000 pounds"]),
        ("Nothing, the staff are great", ["the staff are great"]),
        ("Nothing the council is doing works", ["Nothing the council is doing works"]),
        ("Nothing, not even the lift, seems to work at all", ["Nothing, not even the lift, seems to work at all"]),
        ("交通太堵了。房价太高！", ["交通太堵了。", "房价太高！"]),
        ("1.增加年假 2.提高工资；3、减少加班", ["增加年假", "提高工资", "减少加班"]),
        ("①涨薪②双休", ["涨薪", "双休"]),
        ("पानी नहीं आता | सड़क टूटी है", ["पानी नहीं आता", "सड़क टूटी है"]),
        (
            "部门之间的沟通一直非常不顺畅 绩效考核的标准对新员工很不公平",
            ["部门之间的沟通一直非常不顺畅", "绩效考核的标准对新员工很不公平"],
        ),
        ("Dear Ms Ray,\nIt broke.\n\nKind regards,\nAl Ng\nNg Ltd\nPS It leaks", ["It broke.", "PS It leaks"]),
        ("Hi there, it broke.\nThanks,\nAl\n\nOn Monday, Shop wrote:\n> Hi Al,\n> Is it fine?", ["it broke."]),
        ("On Monday, Shop wrote:\n> Is it fine?\nIt broke.\nSent from my iPhone", ["It broke."]),
        ("Fix the roads\nThanks\nParking", ["Fix the roads", "Parking"]),
        ("RT @al: @Rail Clean the trains! @Rail #late https://a.example/x", ["Clean the trains!"]),
        ("Clean the trains https://a.example/x #late", ["Clean the trains"]),
        ("Nobody listened to me. Pay was low.", ["Nobody listened to me.", "Pay was low."]),
        ("They said no. I left.", ["They said no.", "I left."]),
        ("Dear IT Services,\nIt broke. Please advise.\n\nBest,\nAl\n\nAl Ng\nSenior Lecturer", ["It broke."]),
        ("Hi Dave\n\nIt broke.\n\nThanks\nAl Ng", ["It broke."]),
        ("Good morning\r\n\r\nIt broke.\r\nThanks, Al", ["It broke."]),
        ("Dear Sir, it broke. Yours faithfully, Mrs A. Ng", ["it broke."]),
        ("Good afternoon. It broke! Cheers, Al", ["It broke!"]),
        ("Hiya, it broke. Kind regards, Al Ng", ["it broke."]),
        ("Dear. Too slow", ["Dear.", "Too slow"]),
        ("Worst, Tesco. Best, Aldi", ["Worst, Tesco.", "Best, Aldi"]),
        ("It came. Sincerely Disappointed", ["It came.", "Sincerely Disappointed"]),
        ("It came. Regards, Al. Refund Please", ["It came.", "Regards, Al. Refund Please"]),
        ("It came. Thanks, Great Service", ["It came.", "Thanks, Great Service"]),
        ("It came. Sincerely, it was awful", ["It came.", "Sincerely, it was awful"]),
        ("It broke.\n-- \nAl Ng\nNg Ltd", ["It broke."]),
        ("It broke.\nOn Monday, Shop <a@b.example>\nwrote:\n\n> Is it fine?", ["It broke."]),
        (f"It broke.\n\n-----Original Message-----\n{MAIL}", ["It broke."]),
        (f"It broke.\n____\n{MAIL}", ["It broke."]),
        ("It broke.\n\nOn Monday, Shop <\nhelp@b.example> wrote:\n\n> Is it fine?", ["It broke."]),
        ("On Monday it broke.\nOn Friday, Shop <\r\na@b.example> wrote:\r\n> Is it?", ["On Monday it broke."]),
        (f"It broke.\n\nThanks\nAl\n\n{REPLY_ABOVE}\n\nPriya (Shop)\nIs it fine?", ["It broke."]),
        (f"Still not working\n{REPLY_ABOVE}\nWe have refunded it.", ["Still not working"]),
        (f"まだ届いていません。\n{REPLY_ABOVE}\n発送済みです。", ["まだ届いていません。"]),
        (f"{REPLY_ABOVE}\nIt broke.", ["It broke."]),
        ("It broke.\n\nThis email is confidential.\nIf you are not its intended recipient, delete it.", ["It broke."]),
        (
            "It broke.\nThe contents of this message are privileged, and for the addressee.\n\nFix it",
            ["It broke.", "Fix it"],
        ),
        (
            "Help.\nThis email was confidential, intended only for me",
            ["Help.", "This email was confidential, intended only for me"],
        ),
        (f"Dear Customer Service,\n{REPLY_ABOVE}\nIt broke.", ["It broke."]),
        ("Awful.\nThis email was confidential!", ["Awful.", "This email was confidential!"]),
        (f"Urgent\n{REPLY_ABOVE}\nIt broke.", ["Urgent", "It broke."]),
        (f"Re: my order of May\n{REPLY_ABOVE}\nIt broke.", ["Re: my order of May", "It broke."]),
        ("-Low pay -Long hours -No gym", ["Low pay", "Long hours", "No gym"]),
        ("*Low pay *Long hours *No gym", ["Low pay", "Long hours", "No gym"]),
        ("Pay is low -even for here", ["Pay is low -even for here"]),
        ("Free lunch; 401k; gym", ["Free lunch", "401k", "gym"]),
        ("1. Low pay 2. 12 hour shifts 3. No gym", ["Low pay", "12 hour shifts", "No gym"]),
        ("15. 3. 2025 was cold", ["15. 3. 2025 was cold"]),
        ("Hey Siri\nnever works at all", ["Hey Siri", "never works at all"]),
        ("It broke.\n\nMany thanks\nGrace\n\nSent from my iPhone", ["It broke."]),
        ("It broke.\n\nThanks Al\n\nSent from China by sea", ["It broke.", "Sent from China by sea"]),
        ("Hi Priya\nIt broke again.\n\nThanks Sarah", ["It broke again."]),
        ("Hello Fresh\nThe box was late.", ["Hello Fresh", "The box was late."]),
        ("Hi Vis\nBoots\n\nBest Price", ["Hi Vis", "Boots", "Best Price"]),
        ("It broke.\n\nThanks For Nothing", ["It broke.", "Thanks For Nothing"]),
        ("She fixed it. Thanks Sarah", ["She fixed it.", "Thanks Sarah"]),
        (MAIL, ["Wifi", "It is slow."]),
        (f"Begin forwarded message:\n\n{MAIL}", ["Begin forwarded message:", "Wifi", "It is slow."]),
        (f"{FULL_LINE}\nKind regards,\nAl Ng\nLeeds", [FULL_LINE]),
        (f"{FULL_LINE[:-1]}\nlower fares", [FULL_LINE[:-1], "lower fares"]),
        ("Late.\nFrom: York\nTo: Hull\nDate: May\nRefund", ["Late.", "From: York", "To: Hull", "Date: May", "Refund"]),
        ("Worst\nParking\n\nBest\nLocation", ["Worst", "Parking", "Best", "Location"]),
        ("The Pros: pool. The Cons: wifi", ["pool.", "wifi"]),
        ("What I liked:\n- Pool\nDidn’t like:\n- Wifi", ["Pool", "Wifi"]),
        ("<!-- e.g. Help > About -->\nIt hangs\n\n### Version\n\n2.4.0", ["It hangs", "### Version"]),
        ("Hours of waiting:\r\n\r\n6", ["Hours of waiting:\r\n\r\n6"]),
        ("@al-ng It hangs\n```js\nTypeError: `id` is null\n\nat load\n```\nFix it", ["It hangs", "Fix it"]),
        ("```\nThe staff were rude\n```\nThanks", ["The staff were rude"]),
        ("See [this](https://a.example) ![image](https://a.example)", ["See [this]"]),
        ("Use `foo`<br>then it fails", ["Use `foo`", "then it fails"]),
        ("&gt; Add a dark mode\n\nNot a priority", ["Not a priority"]),
        ("Ideas:\n\n> More buses\n\nThat would help a lot", ["Ideas:", "More buses", "That would help a lot"]),
        ("> More buses\n> Lower fares\n\nPlease do it soon", ["More buses", "Lower fares", "Please do it soon"]),
        (">2 hours of waiting\n\nThis is not acceptable", ["2 hours of waiting", "This is not acceptable"]),
        ("Late again. #fail", ["Late again."]),
        ("Pros: big rooms Cons: slow wifi", ["big rooms", "slow wifi"]),
        ("Kind staff\n12 people found this helpful", ["Kind staff"]),
        (f"{FULL_LINE} No\nstudy was made.", [FULL_LINE, "No\nstudy was made."]),
        (f"{FULL_LINE}\nlower fares", [FULL_LINE, "lower fares"]),
        (f"{FULL_LINE[:-1]}\nLower fares", [FULL_LINE[:-1], "Lower fares"]),
        ("more buses\nlower fares", ["more buses", "lower fares"]),
        ("Hi the app crashes,\nthanks", ["Hi the app crashes,"]),
        ("Fix it\nThanks,\nAl\nAlso it is cold\nRegards\nAl\n\nWifi", ["Fix it", "Also it is cold", "Wifi"]),
        ("Fix it\nThanks,\nbut the bus is late", ["Fix it", "but the bus is late"]),
        ("It is too big.\nQ2. Is it safe?\n2.3. It floods.", ["It is too big.", "Is it safe?", "It floods."]),
        ("Para. 3.2 is wrong. Ask Cllr. Ng.", ["Para. 3.2 is wrong.", "Ask Cllr. Ng."]),
        (
            "It took approx. three weeks. Ten, approx. Too slow",
            ["It took approx. three weeks.", "Ten, approx.", "Too slow"],
        ),
        ("It is not viable.3 The roads are full.", ["It is not viable.3", "The roads are full."]),
        ("9.99. Too much for a coffee.", ["9.99. Too much for a coffee."]),
        ("Thanks to our Cllr. The road is fixed.", ["Thanks to our Cllr.", "The road is fixed."]),
    ],
)
def test_comments_split_into_their_points(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The food was... not great",
        "I really ❤️ the new park",
        "The new 🚌 is always late",
        "Acme™ phones break easily",
        "A talk by J. Smith about John F. Kennedy",
        "The bus (route 12) is late",
        "Great hotel. 10/10",
        "Hello Kitty bags, which cost too much",
        "Hi-fi is broken",
        "The `<table>` tag is lost",
        "What I liked was the pool",
        "@Rail is always late",
        "Fix the #parking",
        "Staff were very #rude #unhelpful",
        "I will never fly @Delta",
        "Too many False Positives: it flags all",
        "Pros and Cons: too many to list",
        "【不満】",
        "良かった点は駅に近いことです",
        "人手不足：受付に誰もいない",
        "Es gibt nur Nachteile: laut und teuer",
        "-5 degrees in the waiting room",
    ],
)
def test_one_point_stays_whole(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pros: pool, cons: wifi", [1, -1]),
        ("PROS: pool CONS: wifi", [1, -1]),
        ("Pros: Good brand Cons: wifi", [1, -1]),
        ("Pros: Pool / Cons: wifi", [1, -1]),
        ("Pros : low priceCons : wifi", [1, -1]),
        ("Pros\nGood pay\nCons\nLong hours", [1, -1]),
        ("**Pros**: Pool\n<b>Cons</b>: Wifi", [1, -1]),
        ("Liked: pool Disliked: wifi", [1, -1]),
        ("Liked: pool\nNot liked: wifi", [1, 0]),
        ("Pros: cheap\nWhat could be better: the wifi\nParking", [1, -1, -1]),
        ("Liked:\n- Pool\nDidn't like:\n- Wifi", [1, -1]),
        ("What I didn't like:\n- Wifi\nThings we really loved:\n- Pool", [-1, 1]),
        ("What went well?\nPool\nWhat didn’t go well?\nWifi", [1, -1]),
        ("### Pros\nPool\n### Cons\nWifi\n### Trip\nIn May", [1, -1, 0, 0]),
        ("What went well?\nPool\nWhat went wrong?\nWifi\nAnything else?\nBar", [1, -1, 0, 0]),
        ("What I like: the pool. What I don't: the wifi.", [1, 0]),
        ("What I liked:\nPool\nWhat needs work\nWifi", [1, 0, 0]),
        ("What could be improved?\nNothing, keep it as it is", [0]),
        ("Pros -\nPool\nCons -\nWifi", [1, -1]),
        ("Pros:\nPool\nWhy I am leaving you now:\nWifi", [1, 0, 0]),
        ("Pros: pool\nWhat's wrong: wifi", [1, 0]),
        ("Cons: heavy. Overall: I would buy it again.", [-1, 0]),
        ("Cons: noise. At 5:30 it starts.", [-1, -1]),
        ("Positives: pool Negatives: wifi", [1, -1]),
        ("- Positives: pool\n- Negatives: wifi", [1, -1]),
        ("Pros: Great view :) Big beds. Cons:\nWeight: 3 kg", [1, 1, -1]),
        ("Has all mod cons: wifi and a large television", [0]),
        ("Pros:\nCons: wifi", [-1]),
        ("Pros and cons: too many to list", [0]),
        ("Too many icons: a mess", [0]),
        ("【良かった点】広い\n【悪かった点】汚い\n【その他】また来ます", [1, -1, 0]),
        ("【良かった点】【悪かった点】汚い", [-1]),
        ("缺点：太吵。总结：还会再来", [-1, 0]),
        ("Points faibles : le bruit. En résumé : très bien", [-1, 0]),
        ("悪かった点：特にありません、最高でした", [0]),
        ("Avantages : inexistants", [0]),
        ("Points forts : aucun, tout est nul", [0]),
        ("Pro: zu teuer", [0]),
        ("Avantages : salaire\nPoints faibles : horaires", [1, -1]),
        ("Avantages : salaire\nInconvenients : horaires", [1, -1]),
        ("Pro: leise\nKontra: teuer", [1, -1]),
        ("优点：位置好，缺点：太吵", [0]),
    ],
)
def test_a_heading_holds_up_to_the_next_label(text, expected):
    assert headings_of([text], split_comments([text], "en")[0]) == expected


@pytest.mark.parametrize(
    "form", ["【{}】Pool\n【{}】Wifi", "{}：Pool\r\n{}：Wifi", "[{}] Pool\n[{}]: Wifi", "{} : Pool; {}: Wifi"]
)
@pytest.mark.parametrize(
    "labels",
    [
        *("良かった点|悪かった点", "メリット|デメリット", "优点|缺点", "滿意|不滿意", "좋았던 점|아쉬운 점"),
        *("Vorteile|Nachteile", "Avantages|Inconvénients", "Ventajas|Desventajas", "Prós|Contras"),
        *("Vantaggi|Svantaggi", "Pluspunten|Minpunten", "Достоинства|Недостатки", "Les +|Les -"),
    ],
)
def test_a_heading_in_another_language_is_not_read_and_gives_a_side(form, labels):
    text = form.format(*labels.split("|"))
    assert sentences(text) == ["Pool", "Wifi"]
    assert headings_of([text], split_comments([text], "en")[0]) == [1, -1]


def test_an_answer_that_denies_its_columns_heading_is_not_under_it():
    texts = ["None, the room was fine", "The room", "Nothing, except the room"]
    assert headings_of(texts, split_comments(texts, "en")[0], -1) == [0, -1, -1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I looked for vegan food. Haven't found any.", ["I looked for vegan food.", "Haven't found any."]),
        ("Искала парковку. Не нашла.", ["Искала парковку.", "Не нашла."]),
        ("Pros: the pool. Cons: None found.", ["the pool."]),
        ("A good pool.\nNone found", ["A good pool."]),
        ("Pros: price. Cons: N/A. None found.", ["price."]),
        ("Vorteile:", []),
        ("优点：", []),
    ],
)
def test_finding_nothing_is_an_answer_only_after_a_search(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text", ["3. 5 stars for the food", "Waited ages. 2h", "Salary:\n45k", "*Edit: it is *never* on time"]
)
def test_what_only_looks_like_a_list_is_one_sentence(text):
    assert sentences(text) == [text.lstrip("*")]


@pytest.mark.parametrize("form", ["<br>{} ", "\n- {} ", "\n\t{} ", "\n<b>{}</b> ", "！{}"])
def test_a_label_given_as_a_non_answer_is_left_out_wherever_it_opens_a_sentence(form):
    text = f"Long hours{form.format('Advice:')}Pay more. My advice: leave. Tax-advice: poor"
    found = [text[one.start : one.end].strip("！") for one in split_comments([text], "en", ["Advice:"])[0]]
    assert found == ["Long hours", "Pay more.", "My advice: leave.", "Tax-advice: poor"]


@pytest.mark.parametrize(
    "form",
    [
        "{}\n\nResponse from the owner: Our friendly team is happy to help.\n\nCall us.",
        "{}\nResponse from the owner 2 weeks ago\nWe are sorry.",
        "{} Réponse du propriétaire : Nous sommes désolés.",
        "(Traduit par Google) {}\n\n(Avis d'origine)\n",
        "{}\n\nService : 2/5 | Prix : 1/5 | Value for money: 10/10",
        "{}\n\nServiço: 1\nPreço: 5",
        "{}\nFood: 4,5/5",
    ],
)
def test_what_a_review_site_adds_is_not_read(form):
    assert sentences(form.format("Dead plants.")) == ["Dead plants."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Resposta do proprietário : Muito obrigado pela visita!", []),
        ("The user didn't write a review, and has left just a rating.", []),
        ("L'utilisateur n'a pas rédigé d'avis et n'a laissé qu'une note.", []),
        ("The pots were … More", ["The pots were …"]),
        ("No response from the owner: we rang twice", ["No response from the owner: we rang twice"]),
        ("Working lifts: 1", ["Working lifts: 1"]),
        ("Terrible: 0/10", ["Terrible: 0/10"]),
        ("Cold.\nWould not recommend: 0/10", ["Cold.", "Would not recommend: 0/10"]),
        ("Awful.\nBroken lifts: 2\nMice seen: 5", ["Awful.", "Broken lifts: 2", "Mice seen: 5"]),
        ("Crashes. Developer response: None. Many ads.", ["Crashes.", "Developer response: None.", "Many ads."]),
        ("Late.\nSeller response: very slow\nA fake", ["Late.", "Seller response: very slow", "A fake"]),
        ("I got no\nresponse from the owner\nat all", ["I got no", "response from the owner", "at all"]),
        ("L'utilisateur n'a pas rédigé d'avis. Service nul.", ["Service nul."]),
        ("Food: 2/5 since it was cold", ["Food: 2/5 since it was cold"]),
    ],
)
def test_a_review_is_its_reviewers_words(text, expected):
    assert sentences(text) == expected


def test_only_a_whole_heading_as_a_columns_name_gives_a_side():
    names = {
        "Pros": 1,
        "Positive_Review": 1,
        "良かった点": 1,
        "Dislikes": -1,
        "Negative comments": -1,
        "Nachteile 2": -1,
    }
    names |= {"Pro": 1, "Con": -1, "Contra": -1, "Les +": 1, "Les -": -1}
    names |= {"Pros and cons": 0, "Consent": 0, "Review": 0, "Avantages": 0, "": 0}
    assert {name: heading_of(name) for name in names} == names


@pytest.mark.parametrize("footer", ["", "\nSee https://example.org/" + "a" * 90, "\n\n" + "This is private. " * 9])
def test_a_wide_footer_leaves_a_wrapped_sentence_whole(footer):
    wrapped = "Having considered everything in your correspondence I do not\nsupport the new homes."
    assert sentences(wrapped + footer)[0] == wrapped


def test_a_list_above_a_wide_footer_stays_a_list():
    lines = ["Too noisy.", "the rooms were dirty and the towels had not been changed", "breakfast was cold"]
    assert sentences("\n".join([*lines, "", "This is private. " * 9]))[:3] == lines


def test_a_row_without_a_comment_is_skipped_with_its_reason():
    skipped = [Skipped(0, "empty"), Skipped(1, "empty"), Skipped(2, "non-answer")]
    assert split_comments([" ", "<p>&nbsp;</p>", "<p>N/A</p>"], "en") == ([], skipped)


@pytest.mark.parametrize("marks", ['""', "“”", "„“", "«»", "''", "‘’", "()", "[]", "「」"])
@pytest.mark.parametrize(
    ("first", "second"), [("It isn't clean. ", "Staff were kind."), ("部屋が汚い。", "食事は良い。")]
)
def test_a_comment_in_quotation_marks_is_split_as_it_is_without_them(marks, first, second):
    opening, closing = marks
    assert sentences(opening + first + second + closing) == [opening + first.strip(), second + closing]


def test_the_splitter_is_given_a_long_line_a_little_at_a_time(monkeypatch):
    given, split = [], sentencex.get_sentence_boundaries
    monkeypatch.setattr(sentencex, "get_sentence_boundaries", lambda *both: given.append(len(both[1])) or split(*both))
    assert sentences("The bus is late. " * 500) == ["The bus is late."] * 500
    assert letters("".join(sentences("Late " + "'" * 50_000 + " again"))) == letters("Late again")
    assert max(given) <= WINDOW


@pytest.mark.parametrize("text", ["the bus is late, and " * 200, "交通太堵" * 500, "ab" * 3000])
def test_a_long_comment_is_split_and_nothing_is_cut(text):
    parts = sentences(text)
    assert max(map(count_words, parts)) <= MAX_WORDS
    assert letters("".join(parts)) == letters(text)


TEXTS = st.lists(
    st.sampled_from(["Bus", "late", "É", "交通", "🙂", " ", ". ", "!", "\n", "\r\n", "; ", "1)", '"', "("])
).map("".join)


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_every_row_has_sentences_or_is_skipped_and_spans_never_overlap(texts):
    spans, skipped = split_comments(texts, "en")
    assert sorted([*{span.row for span in spans}, *(skip.row for skip in skipped)]) == list(range(len(texts)))
    assert all(a.end <= b.start for a, b in pairwise(spans) if a.row == b.row)
    for row, text in enumerate(texts):
        assert "".join(text[span.start : span.end] for span in spans if span.row == row).count("late") == text.count(
            "late"
        )


TRICKY = st.sampled_from([*"B.\u00a0\u2003\x85\x1c\ud800'«“(…😡。\n", ". ", "...", " Bus", "e.g.", "İ", "ß", " 9"])
ANY_TEXT = st.lists(st.text(max_size=4) | TRICKY, max_size=20).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(ANY_TEXT, st.sampled_from(["en", "de", "ja", "ru", "el", "ar", "fr", "zz"]))
def test_any_text_splits_with_no_letter_or_digit_left_out(text, language):
    text = f"Buses {text}"
    assume(clean_text(text) == text and not re.search(r"\s\(?\d+[.)]", text))  # markup and list numbers go
    spans = split_comments([text], language)[0]
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    assert edges == sorted(edges)
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        left_out = text[start:end]
        assert not letters(left_out) or (sum(map(str.isalpha, left_out)) and left_out in NonAnswers())


def test_shouting_becomes_sentence_case_and_names_survive():
    casing = Casing(["We like Austin and the DMV", "They said we fix it on time"])
    assert casing.tidy("FIX THE DMV AND I-35 IN AUSTIN !") == "Fix the DMV and I-35 in Austin"
    assert casing.tidy("WE need IT in austin") == "We need IT in Austin"


def test_the_main_language_is_found_even_in_terse_answers():
    assert main_language(["Traffic", "Affordable housing", "More parks", "Property taxes", "Public safety"]) == "en"
    assert main_language(["Die Mieten sind zu hoch", "Mehr Radwege für alle", "The bus is late"]) == "de"
    mixed = ["The bus is late", "The seats are dirty", "Автобус опаздывает", "الحافلة متأخرة دائما", "公交车总是晚点"]
    assert main_language(mixed) != "en"


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Toyota Honda Ford BMW Audi Mercedes Nissan Kia Hyundai Volkswagen Tesla Mazda", "en"),
        ("8am 6pm 5pm 7am 9am 7pm Lunchtime Weekends", "en"),
        ("Parking Cost Staff Wifi Food Noise Traffic Housing Safety Pay Taxes Crime", "en"),
        ("Sauberkeit Preis Personal Essen Lage Verkehr Wohnen Sicherheit Gehalt Steuern", "de"),
        ("Limpieza Precio Personal Comida Vivienda Seguridad Sueldo Impuestos Ruido Aparcamiento", "es"),
    ],
)
def test_names_and_single_words_are_foreign_only_if_they_lean_one_way(words, language):
    assert main_language(words.split()) == language
    assert main_language(map("".join, product(words.split(), ["", ".", "!", "!!", "...", " :)"]))) == language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("バスが遅い。運賃も高すぎる！", ["バスが遅い。", "運賃も高すぎる！"]),
        ("公交车总是晚点。票价太贵", ["公交车总是晚点。", "票价太贵"]),
        ("家賃、食費、電気代", ["家賃、", "食費、", "電気代"]),
        ("高いので、乗らない。", ["高いので、乗らない。"]),
        (
            "駅前の駐輪場をもっと増やしてほしいと思いますし、夜のバスも使いやすくしてほしいです。",
            ["駅前の駐輪場をもっと増やしてほしいと思いますし、", "夜のバスも使いやすくしてほしいです。"],
        ),
    ],
)
def test_japanese_and_chinese_are_cut_at_their_own_marks(text, expected):
    assert sentences(text) == expected


def test_a_redaction_is_not_read():
    assert clean_text("Nurse [name removed] was kind").split() == ["Nurse", "was", "kind"]


def test_a_long_sentence_is_cut_at_the_but_of_its_own_language():
    french = "Le camping est vraiment très calme et bien situé mais les sanitaires sont sales tous les matins"
    assert sentences(french, "fr")[1:] == ["mais les sanitaires sont sales tous les matins"]
    portuguese = "A cidade precisa com muita urgência de ter mais linhas de ônibus nos bairros da zona norte"
    assert sentences(portuguese, "pt") == [portuguese]
