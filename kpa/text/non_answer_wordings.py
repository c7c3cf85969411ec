"""The ways of giving no answer, as patterns over lower-case words without apostrophes or punctuation.

In these patterns a space is a space, and a line break is nothing. Accents make no difference.
What could be a real answer to some question ("not available", "no complaints", "empty") stays out.
"""

_I = "(?:(?:i|we) )?(?:(?:really|just|honestly|currently) )?"
_MORE = "(?: (?:other|further|additional|more|else|real|really|much|specific|special|particular|in particular))*"
_REMARK = "(?:comments?|answers?|opinions?|ideas?|suggestions?|responses?|feedback|thoughts?|remarks?|clue)"
_SAY = "(?:add|say|report|comment(?: on)?|mention|note|suggest|share|write|contribute|answer|respond)"
_TO_SAY = f"(?:{_MORE} (?:(?:that )?{_I}(?:want|wish|would like|need|have) )?to {_SAY}{_MORE})?"
_RECALL = "(?:can |could )?(?:think of|know of|recall)"
_IN_MIND = f"(?: (?:that )?(?:(?:i|we) {_RECALL}|(?:comes?|springs?) to mind|stands out))?"
_CANNOT = "(?:cant|cannot|can not|couldnt|could not|unable to|not able to)"
_DO_NOT = "(?:dont|do not|didnt|did not)(?: really)?"
_EARLIER = "(?:above|below|previous(?:ly)?|prev|prior|before|earlier|last|first|other|preceding)"
_NUMBER = r"(?:(?:question|answer|q|no|number) ?)?\d{1,3}[a-z]?"
_ENTRY = "(?:answers?|comments?|responses?|reply|questions?|box|one|section|page|remarks?)"
_ELSEWHERE = (
    f"(?:(?:my|the) )?(?:{_EARLIER}(?: {_ENTRY})?|{_ENTRY}(?: {_EARLIER})?|{_NUMBER})"
    f"(?: (?:to|in|for|on|from) (?:the )?(?:{_EARLIER}(?: {_ENTRY})?|{_NUMBER}))?(?: above)?"
)
_DEVICE = "(?:iphone|ipad|android|samsung|galaxy|huawei|pixel|blackberry|(?:smart)?phone|mobile|tablet|device)"
_RU_REMARKS = "(?:комментариев|предложений|замечаний|пожеланий)"
_SAID = "(?:said|stated|mentioned|noted|answered|covered|explained|described|written|wrote)"

# These count only by themselves: "no" and "test" are non-answers, and "no test" is an answer.
LONE_WORDS = """
    nan|null|undefined|yes|ok|okay|x+|test|blank|same|unknown|pass|skip|skipped|unanswered|unspecified|refused|redacted
    |please|etc|sorry|hm+|um+|tbd|(?:asdf|sdfg|dfgh|fghj|ghjk|hjkl|qwer|zxcv)[a-z]*|lorem ipsum.*
"""
# What a form or a moderator leaves, told from an answer by its brackets.
IN_BRACKETS = (
    "(?:(?:comment|text|response) )?(?:deleted|removed|redacted|empty|missing|withheld|illegible|inaudible)|no text"
)

# Alone it says that there is nothing to tell. After "I looked for vegan food." it is the complaint.
NONE_FOUND = f"""
    none (?:found|noticed)|{_I}(?:havent|have not) (?:found|noticed) any
    |(?:bisher|bislang|noch) (?:keine|nichts)|(?:bisher |bislang )?(?:noch )?keine (?:gefunden|entdeckt)
    |(?:de momento|por ahora) ningun[oa]|ningun[oa] (?:de momento|por ahora)
    |(?:aucune?|rien) pour (?:le moment|linstant)
    |(?:пока )?не (?:обнаруж(?:ила?|ено)|выяв(?:ила?|лено)|заметила?|наш(?:ёл|ла))
    |(?:暂时?|暫時?|目前)?[还還]?(?:没有?|沒有?|未)(?:发现|發現)
"""

BEFORE = "(?:no|nope|sorry|well|hm+|um+|honestly|really|actually|absolutely|currently|please|pls|n a|none|nothing)"
AFTER = """
    (?:at (?:this|the) (?:time|moment|point|stage)|at (?:all|present)|(?:right|for|just|as of) now|so far|yet|today|here
    |currently|really|sorry|thanks|thank you|though|tbh|to be honest|honestly|off ?hand|off the top of my head
    |now|actually|im afraid|from me|(?:on|about) (?:this|that|it)(?: (?:one|question|topic|matter))?)
"""

WORDINGS = {
    "en": f"""
        n ?a|n ?c|d ?k|idk|dunno|nil|no+|nope|nah|ditto|idem|unsure|undecided|no (?:particular|specific) reason
        |(?:{_I}(?:have|have got|got) |ive (?:got )?|there (?:is|are) |theres )?
            (?:no{_MORE} {_REMARK}(?: or {_REMARK})?|(?:nothing|none|not much|not a lot){_MORE}){_TO_SAY}{_IN_MIND}
            (?: (?:given|provided|entered|supplied|recorded))?|no{_MORE} {_REMARK} left
        |{_I}(?!did.* know about){_DO_NOT} (?:know(?: what (?:else )?to {_SAY})?
            |have (?:any|anything|an?(?= )|one){_MORE}
            (?: {_REMARK})?{_TO_SAY}|(?:want|wish|care) to {_SAY}|understand (?:the|this) question)
        |{_I}{_CANNOT} (?:really )?(?:think(?: of (?:any|anything|one|much){_MORE}(?: {_REMARK})?{_TO_SAY})?
            |say|comment|recall(?: any| anything)?|answer(?: (?:this|that)(?: question)?)?)
        |(?:i |id |i would )?(?:prefer|rather|choose) not(?: to)?(?: {_SAY})?|(?:declined?|refused?) to {_SAY}
        |(?:im |i am )?(?:really )?not (?:really |too |quite |very )?sure(?: what (?:else )?to {_SAY})?|hard to say
        |not (?:applicable(?: to (?:me|us))?|appl|really|at (?:this|the) (?:time|moment)|(?:right )?now
            |that i {_RECALL})
        |non applicable|(?:this |it )?(?:does not|doesnt) apply(?: to (?:me|us))?|did not (?:answer|respond)
        |not (?:provided|answered|given|stated|specified|entered|supplied|asked|filled (?:in|out))|left blank
        |(?:see|refer to|same as|as per|per|as in|as for) {_ELSEWHERE}|(?:as|same) (?:above|before)
        |(?:as )?(?:i |i have |ive )?(?:(?:already|previously) {_SAID}(?: (?:it|this|that))?(?: (?:in )?{_ELSEWHERE})?
            |{_SAID} (?:already|above|before|earlier|previously|in {_ELSEWHERE}))
        |see (?:pros|cons)|same (?:answer|comment)(?: as {_ELSEWHERE})?
        |(?:many )?(?:thanks?|thank you|thx)(?: (?:so|very) much)?
            (?: in advance| for (?:asking|listening|(?:the|this) survey))?
        |(?:that is|thats) (?:all|it)|hi|hello|(?:(?:kind|best) )?regards|yours (?:sincerely|faithfully)
        |any (?:help|advice) (?:would be|is) (?:much |greatly )?appreciated|please advise|can you (?:please )?help
        |{_I}look(?:ing)? forward to (?:hearing from you|your (?:reply|response))|{_I}hope you(?:re| are) well
        |sent from my {_DEVICE}(?: {_DEVICE}){{0,2}}
        |get outlook for (?:ios|android)
        |sent from (?:outlook|(?:yahoo |proton )?mail) (?:for|on) (?:ios|windows(?: 10)?|{_DEVICE})
        |(?:[0-9 ]+|one )(?:people|person) found this (?:review )?helpful|verified purchase|translated by google
        |(?:the|this) (?:user|guest|reviewer) {_DO_NOT} (?:write|leave) a (?:review|comment)
            (?: and (?:has )?left (?:just|only) a rating)?
        |there are no comments available for this review
    """,
    "de": """
        k ?a|nein|nö|nix|danke|vielen dank|entfällt|s o|dito|(?:nicht zutreffend|trifft nicht zu)
        |(?:ich habe )?keine?(?: weiteren?)?
            (?: (?:angaben?|aussage|ahnung|kommentare?|anmerkungen|meinung|antwort|idee|vorschläge))?
        |(?:eigentlich |gar )?nichts(?: (?:weiter|besonderes|hinzuzufügen))?|(?:ich |das )?weiss? (?:ich |es )?nicht
        |(?:ich )?bin mir nicht sicher|kann ich nicht (?:sagen|beurteilen)
        |der nutzer hat keine rezension geschrieben(?: sondern nur eine bewertung (?:abgegeben|hinterlassen))?
        |(?:mir fällt|fällt mir) nichts ein|(?:siehe|wie) (?:oben|vorher|zuvor|frage \\d+)
    """,
    "es": """
        nada(?: (?:más|en particular|que (?:añadir|agregar|decir|comentar)))*|gracias|muchas gracias|ns ?nc
        |ningun[oa]|e(?:l|ste) usuario solo (?:dejó|ha dejado) una (?:calificación|valoración)
        |(?:sin|ningún|ninguna|no tengo(?: más)?) (?:comentarios?|respuesta|opinión|sugerencias?|observaciones)
        |no (?:lo )?sé|no sabe(?: no contesta)?|no (?:contesta|aplica|procede)|ni idea|ver (?:arriba|respuesta anterior)
    """,
    "fr": """
        non|merci(?: beaucoup)?|r ?a ?s|nsp|néant|sans objet
        |rien(?: (?:de (?:plus|particulier|spécial)|à (?:dire|signaler|ajouter)))*
        |(?:aucune?|pas de|sans) (?:commentaires?|avis|idée|remarques?|suggestions?|opinion)|pas davis
        |lutilisateur na pas rédigé davis(?: et na laissé quune note)?
        |aucune?|(?:je )?(?:ne )?sai[st] pas|non (?:renseigné|concerné)|voir (?:ci dessus|plus haut|réponse précédente)
    """,
    "pt": """
        não(?: (?:sei|tenho|se aplica|informado))?|nenhuma?|nada a (?:declarar|acrescentar|dizer|comentar)
        |(?:muito )?obrigad[oa]|(?:sem|nenhuma?|não tenho) (?:comentários?|resposta|opinião|sugestão|sugestões)
    """,
    "it": """
        (?:niente|nulla)(?: da (?:dire|aggiungere|segnalare))?|nessun[oa]|non (?:lo )?so|non saprei|grazie|vedi sopra
        |nessuna? (?:commento|risposta|suggerimento|opinione)
    """,
    "nl": """
        nee|niets|niks|n ?v ?t|niet van toepassing|(?:ik )?weet (?:ik |het )?niet|zie (?:hier)?boven|bedankt
        |geen(?: (?:idee|mening|commentaar|opmerkingen?|antwoord|suggesties))?
    """,
    "sv, da, no": "nej|nei|inget|intet|ingenting|ve[td] (?:ej|inte|ikke)|ing(?:en|a) (?:kommentar(?:er)?|aning|anelse)",
    "fi": "ei(?: (?:mitään|kommentteja|kommentoitavaa))?|en (?:tiedä|osaa sanoa)|eos",
    "cs": "nevím|bez komentáře",
    "pl": "nic|nie wiem|nie dotyczy|brak(?: (?:uwag|zdania|komentarza))?|nie mam (?:uwag|zdania)",
    "ro, hu": "nimic|nu știu|nu (?:e|este) cazul|semmi|nem tudom",
    "tr": "yok|hay[ıi]r|bilmiyorum|(?:yorum|fikrim|önerim|görüşüm) yok|hiçbir ?şey|teşekkürler",
    "id, vi": "tidak (?:ada|tahu)(?: komentar)?|không(?: (?:có|biết))?(?: (?:ý kiến|gì))?",
    "el": "τίποτα|όχι|δεν (?:ξέρω|γνωρίζω)|κανένα σχόλιο",
    "ru, uk": f"""
        (?:пока )?(?:нету?|(?:без|нет) {_RU_REMARKS}|{_RU_REMARKS} (?:пока )?нет)|ничего|нечего (?:добавить|сказать)
        |не знаю|(?:большое )?спасибо(?: большое)?|затрудняюсь(?: ответить)?|см выше|ні|нічого|без коментарів
    """,
    "ar, he": "لا(?: ?(?:شيء|شي|يوجد|أعرف|اعرف|أعلم|اعلم|تعليق))?|شكرا|אין(?: הערות)?|לא(?: יודעת?)?|כלום",
    "hi": "(?:कुछ |पता |कोई (?:टिप्पणी|सुझाव) )?नहीं?(?: है)?|धन्यवाद",
    "th": "ไม่(?:มี(?:ความคิดเห็น)?|ทราบ|รู้)(?:ครับ|ค่ะ)?",
    "zh": """
        (?:暂时?|暫時?|目前)?(?:无|無|没有?|沒有?)(?:什么|什麼|其他)?(?:意见|意見|建议|建議|评论)?了?
        |不知道|不适用|同上|谢谢|謝謝
    """,
    "ja": """
        (?:特に|とくに|別に|何も|なにも|コメント|意見|特記事項)?は?
            (?:なし|無し|ない|無い|ありません|ございません|思いつかない|思いつきません)(?:です)?
        |(?:よく)?(?:わか|分か?)(?:らない(?:です)?|りません)|特に|ノーコメント|無回答
        |(?:特に|とくに)は?(?:(?:な|無)かった(?:です)?|ありませんでした)
    """,
    "ko": """
        (?:(?:딱히|특별히|의견|해당|(?:해당|특이) ?사항) ?)?없(?:음|다|어요|네요|습니다)|감사합니다
        |(?:잘 )?모(?:름|르겠다|르겠어요|르겠습니다)
    """,
}
