"""What people type: the words that the daemon acts on, and where a word ends.

A typed word works in every language, whichever the session is in. The catalogues use the first spelling of each.
"""

import re
import unicodedata

from council_daemon.language import spoken

WORDS = {
    "Send to the council": {
        "de": "An den Rat senden",
        "es": "Enviar al consejo",
        "fr": "Envoyer au conseil",
        "ja": "評議会に送る",
        "pt": "Enviar ao conselho",
        "zh": "发送给顾问团",
    },
    "In your own words": {
        "de": "In deinen Worten",
        "es": "Con tus palabras",
        "fr": "Avec vos mots",
        "ja": "自由記入",
        "pt": "Com suas palavras",
        "zh": "用你自己的话说",
    },
    "Facts": {"de": "Fakten", "es": "Hechos", "fr": "Faits", "ja": "事実", "pt": "Fatos", "zh": "事实"},
    "Pause": {"de": "Pausieren", "es": "Pausar", "fr": "Pause", "ja": "一時停止", "pt": "Pausar", "zh": "暂停"},
    "Cancel": {"de": "Abbrechen", "es": "Cancelar", "fr": "Annuler", "ja": "中止", "pt": "Cancelar", "zh": "取消"},
    "Call the vote": {
        "de": "Jetzt abstimmen",
        "es": "Votar ya",
        "fr": "Passer au vote",
        "ja": "採決に進む",
        "pt": "Votar agora",
        "zh": "立即表决",
    },
    "Ask again": {
        "de": "Erneut fragen",
        "es": "Preguntar de nuevo",
        "fr": "Redemander",
        "ja": "もう一度相談",
        "pt": "Perguntar de novo",
        "zh": "重新提问",
    },
    "Promote": {
        "en": "Promote to a decision",
        "de": "Übernehmen",
        "es": "Adoptar",
        "fr": "Adopter",
        "ja": "決定として保存",
        "pt": "Adotar",
        "zh": "存为决定",
    },
    "Reconsider": {
        "de": "Überdenken|Überdenke|Ueberdenken",
        "es": "Reconsiderar|Reconsidera",
        "fr": "Reconsidérer|Réexaminer",
        "ja": "再検討|再考",
        "pt": "Reconsiderar|Reconsidere",
        "zh": "重新考虑|重新考慮",
    },
    "Look up": {
        "de": "Nachschlagen|Recherchiere|Recherchieren",
        "es": "Buscar|Busca",
        "fr": "Rechercher|Chercher",
        "ja": "調べる|調べて|検索",
        "pt": "Pesquisar|Pesquise",
        "zh": "查一下|查询|查找",
    },
    "Happened": {
        "en": "It happened",
        "de": "Passiert|Eingetreten",
        "es": "Ha pasado|Pasó",
        "fr": "C’est arrivé|Arrivé",
        "ja": "起きたこと",
        "pt": "Aconteceu",
        "zh": "已发生|已發生",
    },
}

_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")


def spellings(word: str) -> list[str]:
    """One of `WORDS`, in English and in every other language."""
    return [word, *(spelling for each in WORDS[word].values() for spelling in each.split("|"))]


def shown(word: str) -> str:
    """One of `WORDS` as a note writes it. It is read back, so it never comes from a catalogue."""
    spelled = WORDS[word]
    return spelled.get(spoken().partition("-")[0], spelled.get("en", word)).partition("|")[0]


def is_word(text: str, word: str) -> bool:
    """Whether a text is just one of `WORDS`, however it is emphasised or ended."""
    return " ".join(folded(text).strip("*_`.!。: ").split()) in map(folded, spellings(word))


def after_colon(text: str, word: str) -> str | None:
    """What follows one of `WORDS` and its colon, or None if the text does not open so."""
    opening, *rest = re.split(r"[:：][*_]*", text, maxsplit=1)
    return rest[0].strip() if rest and is_word(opening, word) else None


def folded(text: str) -> str:
    """Without case or accents, which a phone's keyboard makes hard to type."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def split(text: str) -> list[str]:
    """A text's words. In a script that has no spaces, two characters count as one word."""
    return _WORD.findall(text)
