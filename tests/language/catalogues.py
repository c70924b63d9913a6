"""`make catalogues`: bring each catalogue into line with the words that the code and the layouts mark.

A new or reworded message is left empty for a translator, and one that nothing shows any more is dropped.
"""

import datetime as dt
import re
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

import council_daemon
from council_daemon.language import TRANSLATED, speaking, typed

PACKAGE = Path(council_daemon.__file__).parent
SOURCES = [("**.py", "python"), ("reports/layouts/*", "jinja2")]
MARKS = {"_": None, "later": None, "ngettext": (1, 2)}
KEPT = {
    "values": r"%\(\w+\)s|%",
    "links": r"\[[^\[\]]+\]\((\w+)\)",
    "code": r"`([^`]+)`",
    "addresses, files and ids": r"https?://[!-~]*[A-Za-z0-9/]|[A-Za-z0-9_-]+\.(?:md|toml|html)|\^[a-z0-9-]+",
    "syntax": r"\[\[|\]\]|\[[ x]\]|[|#<\n]",
}
HEADER = "# council-daemon in {}. Model-translated: no native speaker has checked it."
BEGUN = dt.datetime(2026, 12, 30, tzinfo=dt.UTC)
"""Stands for both of a header's dates, which would otherwise change at every run."""


def marked():
    """Every message, under the name of the first file that has it."""
    template = Catalog()
    strict = {"reports/layouts/*": {"silent": "false"}}
    for file, _line, message, _comments, _context in extract_from_dir(PACKAGE, SOURCES, strict, MARKS):
        template.add(message, locations=[] if message in template else [(Path(file).as_posix(), None)])
    return template


def path(language):
    return PACKAGE / "language" / f"{language}.po"


def read(language):
    with path(language).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def write(language, catalogue):
    with path(language).open("wb") as file:
        pofile.write_po(file, catalogue, width=0)


def update(language, template):
    before = {message.id: message.string for message in read(language)}
    catalogue = Catalog(language, project="council-daemon", creation_date=BEGUN, revision_date=BEGUN, fuzzy=False)
    catalogue.header_comment = HEADER.format(catalogue.locale.english_name)
    catalogue.version, catalogue.msgid_bugs_address = "", " "
    catalogue.last_translator = catalogue.language_team = "model-translated"
    for message in filter(lambda each: each.id, template):
        catalogue.add(message.id, before.get(message.id), message.locations)
    write(language, catalogue)
    return sum(not is_translated(message) for message in catalogue)


def is_translated(message):
    return bool(message.string) and all(message.string)


def flaws(message, language):
    """What a translation has changed that the code or a reader relies on."""
    english = message.id[-1] if message.pluralizable else message.id
    forms = message.string if message.pluralizable else (message.string,)
    for place, words in enumerate(forms):
        if place == 0 and len(forms) > 1 and "%(num)s" in english and "%(num)s" not in words:
            words += "%(num)s"  # "One" may be spelled out.
        for what, pattern in KEPT.items():
            ours, theirs = (set(re.findall(pattern, text)) for text in (english, words))
            if what == "code":
                ours = {_typed_in(language, span) for span in ours}
                theirs = {span.replace("：", ":").replace("\u00a0:", ":").replace(" :", ":") for span in theirs}
            if ours != theirs:
                yield f"its {what} should be {sorted(ours)}, not {sorted(theirs)}"
        if words.count("**") != english.count("**"):
            yield "its bold marks differ"
        for box in re.findall(r"(?<=\] )Send to the council|^Reconsider(?=:)", english):
            if (spelled := _typed_in(language, box)) not in words:
                yield f"it should say {spelled}, which is read back"


def _typed_in(language, span):
    """A word that the user is told to type is shown in their language. Any other code stays as it is."""
    word, colon, rest = span.partition(":")
    with speaking(language):
        spelled = typed.shown(word) if word in typed.WORDS else word
    return spelled + colon + rest


if __name__ == "__main__":
    template = marked()
    for language in TRANSLATED:
        print(f"{path(language).name}: {update(language, template)} of {len(template)} to translate")
