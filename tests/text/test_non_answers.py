from kpa.text.non_answers import NonAnswers

SAY_NOTHING = """
    N/A | n.a. | #N/A | none. | ??? | - | 7 | x | asdfgh | [deleted] | (blank) | No comment | no coment | Not aplicable
    Not Provided | Not answered | No response given | I don’t know | Don't know/no answer | Sorry, no idea | No, thanks
    Nothing at this time | Nothing else I can think of right now | I have no further comments to add, thank you
    I can't think of anything off the top of my head | I don't have any suggestions | I'd rather not say
    Please see above | See my previous answer | See answer to question 3 | Same as Q4 | As stated above
    Already answered | Keine Angabe | k.A. | Weiß ich nicht | No lo sé | sin comentarios | R.A.S. | Rien à signaler
    Não sei | nao sei | n.v.t. | Non saprei | Nie wiem | Затрудняюсь ответить | لا يوجد | पता नहीं | 特にありません。
    没有意见 | 없습니다 | ไม่มี | Δεν ξέρω | Không có ý kiến | Пока нет предложений | Замечаний нет | HAYIR
    특이사항 없음 | 没什么建议 | कोई सुझाव नहीं है | لايوجد | Muito obrigado | Thanks in advance | Kind regards
    No further comments left | Sent from my Galaxy | Sent from my Samsung Galaxy smartphone. | Get Outlook for iOS
    Sent from Yahoo Mail on Android | Sent from Mail for Windows 10 | 特になかったです | なにもなし | 特記事項なし
    Haven't found any | Bisher keine | noch keine entdeckt | Не выявлено | пока не нашёл | 暂时没有发现 | 还没发现
    Aucun pour le moment | De momento ninguna | See cons
"""
SAY_SOMETHING = """
    No parking | Nothing works | Traffic | None of the lifts work | 贵 | I-35 | 5G | TV | AAA | No test | Not ok
    No one answered | My question was not answered | More feedback | Not enough information | No comfort | No content
    Not available | Empty | Removed | No complaints | All good | Everything | Nothing, the drivers are great
    No, too expensive | See a doctor | See other people | Same as last year | Same price | I don't know the staff
    Don't have a car | I don't have time | Not safe | No help | No views | Never | No data | Can't hear | Wert
    Keine Parkplätze | Nada funciona | Pas de bus | Geen wifi | Нет парковки | 没有停车位 | 駐車場がない
    C++ | c# | A+ | I didn't know about it | Did not know about this | None left | Nothing left
    Sent from China | Sent from my local depot | Sent from my phone twice | 何もなかった | タオルがなかったです
    Get mail on phone | Get Outlook for Windows | Haven't found any toilets | Не нашёл парковку
    Noch keine Antwort erhalten
"""


def each(texts):
    return [text.strip() for line in texts.strip().splitlines() for text in line.split("|")]


def test_non_answers_are_known_in_many_wordings_and_languages():
    assert [text for text in each(SAY_NOTHING) if text not in NonAnswers()] == []


def test_a_short_answer_is_never_taken_for_one():
    assert [text for text in each(SAY_SOMETHING) if text in NonAnswers()] == []


def test_the_users_own_count_only_as_a_whole():
    own = NonAnswers(["Type your answer here"])
    assert "type your answer here..." in own
    assert "Type your answer here is all that the app shows" not in own
