"""The phrases by which a person says outright that something is to last, or is not."""

import re

from amnesia.core.lazy import pattern


def _phrases(source: str) -> re.Pattern[str]:
    """Make a pattern in which spaces count, but not a line break and its indentation."""
    return pattern(re.sub(r"\n\s*", "", source), re.IGNORECASE)


_FILE = r"(?:@?(?:[a-z./-]{0,40}/)?(?:CLAUDE|AGENTS|GEMINI)\.md)"
_NOTES = rf"(?:{_FILE}|(?:your|sua|tu|ta) m[eé]m[oó](?:ry|ries|ria|ire)|memory(?=[:,]| that|\W*$))"

_REMEMBER = r"rem+[ea]?m?e?m?be?r"

# These three ask that the rest of the sentence be remembered, and are no part of the rule.
REMEMBER = _phrases(rf"""
    (?:please )?(?:{_REMEMBER}|(?:keep|bear) in mind|make a note|memori[sz]e|don['’]?t forget
    |note for (?:the )?future(?: reference)?|for future reference|(?:add a |new )?rule(?=:))
    (?: this| that| it)?(?: for (?:next time|later|(?:the )?future(?: \w+)?))?
    (?=[:,.!]| [-–—]|$|(?<=that) )
    |(?:please )?(?:make a note to|{_REMEMBER}(?: to)?(?= (?:always|never)\b))
    |(?:please )?{_REMEMBER}(?= (?:we|i|you|(?:the|our|my)(?: \S+){{1,2}} (?:is|are))\b)
    |(?:lembre-se|lembre|lembra|não (?:se )?esqueça|recuerda|no olvides|souviens-toi|rappelle-toi
    |retiens|n['’]oublie pas|merke? dir|vergiss nicht|ricorda(?:ti)?|onthoud?|kom ihåg|zapamiętaj
    |pamiętaj|запомни(?:те)?|запам['’]ятай|unutma|ingat(?:lah)?|(?:hãy )?(?:ghi )?nhớ
    |याद (?:रखो|रखना|रखें)|تذكر)
    (?: disso| isso| esto| eso| ça| das| это)?
    (?:(?: de)? (?:que|che|dat|att|bahwa|rằng|أن)\b| कि(?= )|,? (?:dass|что|що|że)\b
    |(?: de)?(?= (?:sempre|nunca) )|(?=[:,.!]|$))
""")

WRITE_IT_DOWN = _phrases(rf"""
    \b(?:add|put|save|write|record|note|document|adicion[ea]|coloc?(?:a|que)|salv[ea]|anot[ea]
    |registr[ea]|añade|guard[ae]|ajoute|schreibe?|добавь|запиши)(?: \w+){{0,4}}?
    [ ](?:to|in|into|no|na|ao|à|a|al|en|dans|в) (?:the |die )?{_NOTES}(?: as well| too)?
    (?: that| que| to(?= ))?(?=[:,.!]| [-–—]|$|(?<=that) |(?<=que) |(?<=to) )
    |\bupdate {_NOTES}(?:(?=:)| (?:to (?:say|note|mention|state)|saying|noting)(?: that)?(?=[ :]))
""")

REMEMBER_UNSPACED = _phrases(rf"""
    (?:^|(?<=[，,]))(?:请|請|你要|要)?(?:记住|記住)(?:这个|这一?点|了|(?!密码))
    |(?:加入|写入|写进|加到|写到|记到|记录到)\s*(?:记忆|{_FILE})\s*[里中]?
    |(?:と|ことを|を)?(?:覚えて(?:おいて|て)?|覚えといて
    |(?:{_FILE}|メモリ|ルール)\s*にも?(?:追記|追加|記載|保存|書い)(?:して|て)(?:おいて)?)
    (?:ください|ね)?(?=[。、,:：！]|$)|기억해(?: ?줘| ?둬| ?주세요)?(?=[,.:!]|$)
""")

FROM_NOW_ON = _phrases(r"""
    \b(?:f[ro]{1,2}[mn] (?:now|here|this point) ?on(?:wards?)?|henceforth
    |(?:going|moving) forwards?(?! (?:in|to|on|with|from|and|or|is|does)\b(?! (?:this|our) ))
    |ever again|in (?:all |any )?future (?:sessions|chats|prs|commits)|nunca mais|nunca más
    |a partir de (?:agora|ahora|hoje)|de agora em diante|daqui (?:pra|para|em) (?:frente|diante)
    |de ahora en adelante|ab jetzt|ab sofort|von nun an|désormais|dorénavant|à partir de maintenant
    |d['’]ora in (?:poi|avanti)|da ora in poi|voortaan|vanaf nu|från och med nu|hädanefter|od teraz
    |odtąd|впредь|отныне|с этого момента|відтепер|надалі|bundan böyle|şu andan itibaren
    |mulai sekarang|từ (?:bây )?giờ|từ nay|من الآن)\b|^अब से |^bundan sonra\b
    |(?:^|[，,、])(?:请|請|你)?(?:以[后後](?![端台者缀面])|今后|从现在|從現在|从今)
    |^(?:don['’]?t|do not) .* ever\W*$|今後(?!の)|これからは|次回?から|以降は|앞으로|이제부터
""")

ALWAYS = _phrases(r"""
    ^(?:al+w(?:ays|yas|asy|ys)|ne?ver|nevr|neevr|nevre|(?:don['’]?t|do not) ever)(?:,? ever,?)?
    [ ](?!(?:\w*[^\Wsu]s|\w{3,}[^\We]ed|used|\w{3,}ing
    |the|an?|in|on|at|got|had|been|seen|saw|did)\b)(?=[\w`])
""")
"""Matches a word like "always" that may open a command.

Not before an inflected verb, which reports: "always crashes on startup".
"""

ABOUT_THE_WORK = _phrases(r"""
    ^(?:always|never) (?:commit|amend|rebase|squash|cherry-pick|stash|force.push|push|branch|bump
    |deploy|release|publish|test|lint|typecheck|refactor|mock|hard-?code|pin|open a (?:pr|pull))\b
""")
"""Matches a rule with a developer's verb.

That sets it apart from a wish for a feature, such as "always show the total".
"""

RESOLVES = _phrases(
    r"\bi(?:['’]m| am) (?:going to|gonna|never|not)\b|\bi(?:['’]ll| will)\b|\blol\b"
)
"""Matches a sentence about what the person will do, and not the agent."""

TELLS_OF_THE_PAST = _phrases(r"\b(?:before|until now|so far|in my life|myself|either|lol|tbh)\W*$")
"""Matches the end of a report that opens as a rule does: "never hit that bug before"."""

RUNS_A_DOWNLOAD = _phrases(r"\| ?(?:sudo )?(?:(?:ba|z)?sh|iex)\b")

EVERY_TIME = _phrases(r"""
    ^(?:we|you (?:should|must)) (?:should |must )?(?:always|never) \w
    |^next time(?:,| (?=you\b))
    |^(?:whenever|every time|each time|any ?time) you\b|^in (?:the )?future\b
    |^(?:i|we) (?:\w+ly |always )?prefer (?!the |\w\b)|^i (?:always|never) want you\b
    |\b(?:in|for) (?:this|our) (?:repo|repository|project|codebase)\b|^we use .* here\b
    |^(?:don['’]?t|do not) (?:suggest|propose|recommend|use) .*\b(?:again|any ?more)\b
    |^(?:\w+ )?(?:sempre|siempre|nunca|jamais|toujours|immer|niemals|nie|всегда|никогда|altijd
    |nooit|alltid|aldrig|zawsze|nigdy|завжди|ніколи|asla|her zaman|selalu|jangan pernah|luôn
    |đừng bao giờ|हमेशा|دائما) \w|^non \w+re mai\b
    |^(?:ne |n['’])\w+ jamais\b|^(?:toda vez|cada vez) que\b
    |永远|永遠|一律|始终|每次.*都要|必ず|常に|絶対に?.*ない(?:で|こと)|毎回|항상|절대|반드시
""")
"""Matches a phrase that may open a rule, but also a complaint or a wish: "sempre dá erro"."""

AT_EACH_STEP = _phrases(
    r"\b(?:before|after) (?:every|each|any) (?:commit|push|change|edit|pr|release|merge)\b"
)
"""Matches a step of the work, which may also be a place: "put a bullet before each commit"."""

CONDITION = _phrases(r"\b(?:if|when|whenever|unless|before|after|says|said)\b")
OTHERS = _phrases(r"\b(?:suggest|propose|recommend|use) (?:any ?)?(?:other|another|thing else)")
NEXT_REQUEST = _phrases(r"[,;] (?:and |so )?(?:now|btw|anyway|(?:can|could) you)\b")

FOR_NOW = _phrases(r"""
    \b(?:for now|right now|for the moment|this time|this once|today|tonight|tomorrow|yesterday|yet
    |temporarily|last (?:time|week|night)|maybe|perhaps|might|never ?mind|line \d+|(?:we|you|i) were
    |(?:for|in) this (?:one|case|task|pr|commit|session|chat|run)
    |ainda|por enquanto|por agora|de[s]+[at]a? vez|todavía|por ahora|esta vez|noch nicht|erstmal
    |diesmal|pas encore|pour l'instant|cette fois|пока|на этот раз|per ora|voorlopig|na razie
    |поки|şimdilik|sementara|tạm thời)\b
    |暂时|暫時|这次|先不|先别|再说|まだ|今回|一旦|とりあえず|아직|일단|이번
""")

POINTS_ELSEWHERE = _phrases(r"""
    \b(?:this|these|those)\b(?! (?:repo|repository|project|codebase|team|machine|vm|into)\b)
    |\b(?:like that|that (?:way|one|file|approach)|the (?:above|same|former|latter)|option \w)\b
    |\b(?:that|there)(?: again)?\W*$|now on,? it\b
    |^(?:\S+ ){0,2}(?:it(?! when)|them|that|so)\b
    |\b(?:isso|isto|disso|ess[ea]s?|assim|esto|eso|así|ça|cela|это|так|questo|così|це|bunu|này)\b
    |这个(?!项目|仓库)|那个|这些|这样|这里|上面|これ(?!から)|それ|この(?!プロジェクト|リポジトリ)|その|上記|이거|그거|이렇게
""")
"""Matches a reference to something that an agent in another session cannot see."""

NO_COMMAND = _phrases(r"""
    ^(?:[^\w`]|\d|\S+\(|
    (?:i|i['’]\w+|we|we['’]\w+|you|you['’]?re|they|he|she|there\S*|it\S*|the|an?|one|my|our
    |any|some|both|because|since|as|which|what|why|how|who|where|even|though|although|in|on|for|with|of|to|or
    |is|are|was|did|does|has|(?:do|have) (?:you|we|i)
    |not|still|can|could|would|will|should\S*|let|go ahead
    |eu|ele|ela|o|os|um|uma|está|porque|que|yo|el|ich|es|je|ça|я)\b
    |\S+(?: \S+)? (?:is|are|was|were|has|says|makes|looks|seems|fails|failed|does\S*|did\S*)\b
    |\w+(?:[^\We]ed|\w\wing) |\w+(?: \w+)?: |我(?!们)|没有|因为|不是)
    |[了啊]$|(?:した|ません|います|ている|てる|てない|ですが|けど|ので)。?$
""")
"""The grammar of a report or a fragment, which is no instruction unless `OBLIGES` is in it."""

OBLIGES = _phrases(r"""
    \b(?:should|must|always|never|prefer|we (?:use|want|only|don['’]?t|do not)
    |decided|agreed|i (?:hate|don['’]?t want)|deve\w*|debe\w*|muss|doit|долж\w+)\b
    |必须|应该|都要|不要
""")

IS_CODE = pattern(r"^[!-~]+$|\S -+> \S+ -+> |\w [Ee]rror: |^[A-Z]{2,} [A-Z]{2,} .*_| ['\"`]$")
"""An identifier, a diagram, a query or a program's error, pasted on a line of its own."""

NAMES_A_TASK = _phrases(
    r"#\d|\b\d{3,}|\b(?=[a-f]*\d)[\da-f]{7,}\b|\d\.\d+\.\d|\b(?:issue|pr|phase|step) \d"
)
"""An issue's number, a commit or a version."""

EVERYWHERE = _phrases(r"""
    \b(?:in|for|on|across) (?:all|every|any) (?:of )?(?:my |our )?(?:project|repo|repositorie)s?\b
    |\b(?:todos os|todos los|tous les|allen|всех) (?:projet|proyect|projekt|проект)
    |所有项目|全プロジェクト
""")

ABOUT_TALK = _phrases(r"""
    \b(?:your|keep(?: the| all)?) (?:answers?|repl(?:y|ies)|responses?|explanations?)\b
    |\b(?:answer|reply|respond|speak|talk)(?: to me)?
    [ ](?:in (?-i:[A-Z][a-z]+(?:ish|ese|an|ch))|briefly)
    |\b(?:apologi[sz]|flatter|responda em|responde en|antworte|réponds|отвечай)
    |[文语語](?:回答|回复|回覆)|語で(?:回答|答え|返答)|답변
""")
"""Matches a rule on how to talk to the person, which holds in every project."""
