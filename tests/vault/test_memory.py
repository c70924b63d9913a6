import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from council_daemon.context.memory import Recall, recall
from council_daemon.faults import Fault
from council_daemon.protocol.records.reach import Reach
from council_daemon.vault.memory import annotate, forget, remember
from council_daemon.vault.paths import Vault
from tests.context.test_shown_is_sent import HIDDEN

BLANK = "---\ntype: council-journal\n---\n# Journal\n\n> [!info]\n> One entry for each session.\n"
MAIL = "2026-12-25_mail"


@pytest.fixture
def vault(tmp_path):
    vault = Vault(tmp_path.resolve() / "vault")
    (vault.members / "holt").mkdir(parents=True)
    return vault


@pytest.fixture
def journal(vault):
    return vault.members / "holt" / "journal.md"


def entry(session, question="Should I self-host my email?", body="- **My position:** No", mark=""):
    return f"## {session[:10]} — [[Council/sessions/{session}/outcome|{question}]]{mark}\n\n{body}\n"


def add(vault, path, session, *parts, **named):
    return remember(vault, path, session, entry(session, *parts, **named), BLANK)


def recalled(vault, question, local=False, closed=()):
    reach = Reach(frozenset(() if local else ("claude",)), web=False, private=False)
    return recall(vault, "holt", question, reach=reach, left_of=lambda session, text, _: text * (session not in closed))


@pytest.mark.parametrize(
    "original",
    [BLANK, "\ufeff" + BLANK.replace("\n", "\r\n"), BLANK.rstrip(), "", BLANK + "Mine\n\n## Mine too\n```\nopen"],
)
def test_remembering_and_forgetting_leave_every_other_byte(vault, journal, original):
    journal.write_bytes(original.encode())
    assert add(vault, journal, f"{MAIL}-2")
    with_one = journal.read_bytes()
    assert add(vault, journal, MAIL)
    assert not add(vault, journal, MAIL)
    assert annotate(vault, journal, MAIL, "- Review: it went well")
    assert not annotate(vault, journal, MAIL, "- Review: it went well")
    text = journal.read_bytes().decode()
    assert text.index(f"{MAIL}/") < text.index("No\r\n- Review" if "\r" in original else "No\n- Review")
    assert text.index("Review") < text.index(f"{MAIL}-2/")
    assert text.count("\r\n") in (0, text.count("\n"))
    assert forget(vault, MAIL) == [journal]
    assert not annotate(vault, journal, MAIL, "- Review: it went well")
    assert journal.read_bytes() == with_one
    forget(vault, f"{MAIL}-2")
    assert journal.read_bytes() == original.encode()


@pytest.mark.parametrize(
    "link",
    [f"[[{MAIL}/outcome|Q]]", f"[[../../sessions/{MAIL}/Renamed|Q]]", f"[Q](A%20B/{MAIL}/outcome.md)", "[[Renamed|Q]]"],
)
def test_an_entry_is_known_after_obsidian_rewrites_its_link(vault, journal, link):
    (vault.sessions / MAIL).mkdir(parents=True)
    (vault.sessions / MAIL / "Renamed.md").touch()
    journal.write_text(f"{BLANK}\n## 2026-12-25 — {link}\ntext\n")
    assert not add(vault, journal, MAIL)
    forget(vault, MAIL)
    assert journal.read_text() == BLANK


def test_a_deleted_note_comes_back_but_a_deleted_member_does_not(vault, journal):
    assert add(vault, journal, MAIL)
    assert journal.read_text() == f"{BLANK}\n{entry(MAIL)}"
    shutil.rmtree(journal.parent)
    assert not add(vault, journal, MAIL)
    assert not journal.parent.exists()
    assert recalled(vault, "email") == Recall()


def test_writers_at_the_same_moment_lose_nothing(vault, journal):
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda number: add(vault, journal, f"{MAIL}-{number}"), range(8)))
    assert journal.read_text().count("## ") == 8


def test_one_unreadable_note_is_reported_and_stops_no_other(vault, journal):
    add(vault, journal.with_name("revisit.md"), MAIL)
    journal.write_bytes(BLANK.encode("utf-16"))
    memories = recalled(vault, "email")
    assert memories.revisit
    assert "journal.md: It is not saved as UTF-8" in memories.problems[0]
    with pytest.raises(Fault, match=r"journal\.md is not saved as UTF-8"):
        forget(vault, MAIL)
    assert journal.with_name("revisit.md").read_text() == BLANK


@pytest.mark.parametrize(
    ("first", "related", "unrelated"),
    [
        ("Should I self-host my email?", "Which e-mail provider is best?", "Should I go to my sister's wedding?"),
        ("Should I self-host my email?", "Where should my emails live?", "Is my position at work worth the cost?"),
        (
            "E-postamı kendim mi barındırmalıyım?",
            "Hangi e-posta servisi iyi?",
            "Kardeşimin düğününe kendim mi gitmeliyim?",
        ),
        ("メールサーバーを自分で運用すべきですか", "どのメールを使うべきですか", "妹の結婚式に自分で行くべきですか"),
        ("هل يجب أن أستضيف بريدي بنفسي؟", "ما هي أفضل خدمة للبريد؟", "هل يجب أن أذهب إلى زفاف أختي؟"),
    ],
)
def test_a_question_recalls_its_own_subject_only(vault, journal, first, related, unrelated):
    for name in ("journal", "revisit", "on-the-user"):
        add(vault, journal.with_name(f"{name}.md"), MAIL, first)
    text = f"2026-12-25 — {first}\n- **My position:** No"
    fact = text.replace(f" — {first}", "")
    assert recalled(vault, related) == Recall([text], [fact], [text])
    assert recalled(vault, unrelated) == Recall(on_the_user=[fact])


@pytest.mark.parametrize("level", ["##", "###"])
def test_local_entries_reach_only_local_sessions(vault, journal, level):
    marked = entry(f"{MAIL}-2", body="MARKED", mark=" (local)").replace("##", level)
    journal.write_text(BLANK + entry(MAIL, body="HOSTED") + marked + entry(f"{MAIL}-3", body="UNMARKED"))
    for local, expected in ((False, ["HOSTED"]), (True, ["HOSTED", "MARKED", "UNMARKED"])):
        texts = recalled(vault, "email", local, closed=() if local else [f"{MAIL}-3"]).journal
        assert [text.split("\n", 1)[1] for text in texts] == expected


def test_the_users_words_count_at_once_and_the_introduction_never(vault, journal):
    journal.write_text(BLANK)
    assert recalled(vault, "session entry") == Recall()
    for city in ("Oslo", "Rome"):
        journal.write_text(f"{BLANK}I live in [[Places/City|{city}]].\n")
        assert recalled(vault, "email").journal == [f"I live in {city}."]


def test_a_memory_note_marked_never_is_not_recalled(vault, journal):
    journal.write_text("---\ncouncil: never\n---\n" + entry(MAIL))
    memories = recalled(vault, "email")
    assert memories.problems
    assert not memories.journal


def test_an_entry_whose_link_was_removed_cannot_be_checked_and_is_not_recalled(vault, journal):
    journal.write_text(f"{BLANK}\n## 2026-12-25 — Should I self-host my email?\n- No\n\n## My email\nIt is slow.\n")
    assert recalled(vault, "email").journal == ["My email\nIt is slow."]


def test_ticked_items_are_not_revisited(vault, journal):
    add(vault, journal.with_name("revisit.md"), MAIL, body="- [x] Done\n  in May\n- [ ] Open")
    add(vault, journal.with_name("revisit.md"), f"{MAIL}-2", body="- [X] Done")
    assert recalled(vault, "email").revisit == ["2026-12-25 — Should I self-host my email?\n- [ ] Open"]


def test_a_thousand_entries_fit_the_budget_with_the_relevant_then_the_newest_first(vault, journal):
    entries = [entry(f"{3000 - n}-01-01_car", "Sell the car?", "words " * 180) for n in range(1000)]
    for name in ("journal", "revisit", "on-the-user"):
        journal.with_name(f"{name}.md").write_text(BLANK + "\n".join([*entries, entry("1999-01-01_mail")]))
    memories = recalled(vault, "A new car?")
    assert [text[:4] for text in memories.journal[:2]] == ["3000", "2999"]
    assert len("".join(memories.journal + memories.revisit + memories.on_the_user)) <= 12_000
    assert [text[:4] for text in recalled(vault, "email").on_the_user[:2]] == ["1999", "3000"]


def test_an_entry_longer_than_the_budget_is_cut_and_says_so(vault, journal):
    add(vault, journal, MAIL, body="çok " * 10_000)
    [text] = recalled(vault, "email").journal
    assert text.endswith("did not fit]")


@pytest.mark.parametrize("hidden", HIDDEN)
def test_what_reading_view_hides_is_not_recalled(vault, journal, hidden):
    add(vault, journal, MAIL, body=f"Against it.\n\n{hidden}")
    [text] = recalled(vault, "Should I self-host my email?").journal
    assert "Against it." in text and "CANARY" not in text
