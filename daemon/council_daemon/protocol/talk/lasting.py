"""Which of the user's sentences are fit to be remembered: no question, order or what-if, and nobody else's secret.

Where a model has read the message, it chooses first, in any language. These rules stand behind it, and alone where no
call is made, as in a review. They would rather lose a fact than keep a secret.
"""

import re

from council_daemon.language.sentences import sentences


def _any_of(*words: str) -> str:
    """A pattern for any of these whole words. An underscore stands for a space."""
    return rf"(?<!\w)(?:{'|'.join(' '.join(words).split()).replace('_', ' ')})(?!\w)"


_MENTION = re.compile(r"(?<!\S)@[\w-]++[,:]?")
_ASKS = re.compile(r"[?？؟¿]|^\W*" + _any_of("why how what should can could do does is are will"), re.IGNORECASE)
_SUPPOSES = re.compile(
    _any_of(
        r"if suppos\w+ imagine assum\w+ pretend hypothetical\w* let['’]s_say were_i",
        "wenn falls angenommen si supposons imaginons supongamos imagina e_se suponha",
    )
    + "|もし|仮に|如果|假如|假设",
    re.IGNORECASE,
)
_ORDERS = re.compile(
    _any_of("please bitte s['’]il por_favor i_(?:want|need|would_like)_you i['’]d_like_you")
    + r"|^\W*(?:(?:now|and|also|then|just|ok),? )*"
    + _any_of(
        "write rewrite draft redo make give show tell explain list compare add drop remove change shorten summari[sz]e",
        "translate use try check look find put turn send say ask ignore forget stop keep be don['’]t do thanks thank",
        r"schreib\w* mach\w* gib zeig\w* erklär\w* écri[sv]\w* fais donne\w* rédige\w* escribe haz dame escreva faça",
        "answer reply respond antworte réponds répondez responde responda",
    )
    + "|ください|请|請",
    re.IGNORECASE,
)
_CONFIDES = re.compile(
    _any_of(
        r"secret\w* confiden(?:ce|tial\w*) confided between_(?:us|you_and_me) off_the_record",
        "(?:not|n['’]t|never)_(?:to_)?(?:tell|remember) don['’]t_(?:tell|remember) (?:nobody|no_one)_(?:else_)?knows",
        r"geheim\w* vertraulich im_vertrauen unter_uns entre_nous segredo",
    )
    + "|秘密|内緒|保密",
    re.IGNORECASE,
)
_ANOTHER = re.compile(
    _any_of(
        "he she his her him they their wife husband partner ex (?:boy|girl)?friends? sisters? brothers? mother father",
        "mum mom dad sons? daughters? cousin aunt uncle boss colleagues? coworkers? neighbou?rs? cofounder",
        r"schwester bruder mutter vater freund\w* chef\w* kolleg\w* frau mann sœur frère mère père amie? femme mari",
        "herman[oa] madre padre amig[oa] jef[ea] espos[oa] irmã irmão mãe pai",
    )
    + "|[妹姉兄弟母父妻夫娘彼哥姐妈爸他她]|息子|上司|同僚|友|老板|同事|儿子|女儿"
    + r"|(?-i:\b[A-Z][a-z]+)(?:['’]s\b| (?:is|has|was|had|got|ist|hat|est|está|tiene)\b)",
    re.IGNORECASE,
)
_DELICATE = re.compile(
    r"(?i)\b(?:pregnan|miscarr|abort|affair|cheat|cancer|diagnos|depress|dementia|bipolar|hiv\b|illness|therap|suicid|"
    r"drink|alcohol|addict|rehab|gambl|divorc|debt|bankrupt|fired|arrest|prison|gay\b|lesbian|trans\b|undocumented|"
    r"schwanger|affäre|krebs|schulden|enceinte|liaison|dette|embaraz|cáncer|deuda|grávida|dívida|"
    r"fehlgeburt|demenz|alkohol|scheidung|gekündigt|fausse couche|dépress|alcool|licenci[ée]|"
    r"depresi|despedid|câncer|divórc)"
    r"|妊娠|流産|不倫|がん|癌|うつ|借金|離婚|怀孕|流产|出轨|抑郁|债|离婚"
)
_OF_ONESELF = re.compile(
    _any_of(r"i my me we our ich mein\w* wir je j['’]\w+ mon ma mes yo mi mis tengo eu meu minha"), re.IGNORECASE
)


def lasting(text: str) -> list[str]:
    """The sentences of a text that may be remembered, in the user's own words."""
    if is_confided(text):
        return []
    return [each for each in sentences(_MENTION.sub("", text)) if _states(each) and not tells_of_another(each)]


def is_confided(text: str) -> bool:
    return bool(_CONFIDES.search(text))


def is_of_oneself(sentence: str) -> bool:
    return bool(_OF_ONESELF.search(sentence))


def tells_of_another(sentence: str) -> bool:
    """Whether it holds a secret, or something delicate about a person who may not be the user."""
    return is_confided(sentence) or bool(_DELICATE.search(sentence) and _ANOTHER.search(sentence))


def _states(sentence: str) -> bool:
    return any(map(str.isalnum, sentence)) and not any(each.search(sentence) for each in (_ASKS, _SUPPOSES, _ORDERS))
