"""Which lines tagged #ask-council are requests, what a tick covers, and that none is sent by accident or twice."""

import datetime as dt

import pytest

from council_daemon.faults import Fault
from council_daemon.obsidian import notes
from council_daemon.protocol.intake.line_decision import Reading, decide_lines
from council_daemon.protocol.intake.lines import Lines, NoteLines
from council_daemon.vault.intake.lines import line_hash, requests_in

LEASE = "Should I renew the lease or go month to month? [[Lease]]"
LINE = f"- [x] {LEASE} #ask-council"
DRAFT = LINE.replace("[x]", "[ ]")
OTHERS = [f"- [x] {words} #ask-council" for words in ("Tea or coffee?", "Sell the car?", "Learn Greek?", "Cat or dog?")]
TODAY = dt.date(2026, 12, 25)


def asked(text):
    return [(each.question, each.options()) for _, each in requests_in(notes.parse(text), ["nas"]) if each.send]


class Notes:
    """Saves notes, and sends what is due."""

    def __init__(self):
        self.lines, self.sent, self.now = Lines(), [], dt.datetime.combine(TODAY, dt.time(9), dt.UTC)

    def save(self, *, is_old=False, bar=None, after=60, **texts):
        self.now += dt.timedelta(seconds=after)
        found = {name: list(requests_in(notes.parse(text))) for name, text in texts.items()}
        read = {name: Reading(NoteLines("", tuple(line for line, _ in found[name])), bar, is_old) for name in texts}
        before = len(self.sent)
        for _ in range(2):
            self.lines = decide_lines(self.lines, read, {*map(line_hash, self.sent)}.__contains__, self.now)
            lines = [pair for name in texts for pair in zip(self.lines.of(name), found[name], strict=True)]
            self.sent += dict.fromkeys(request.question for line, (_, request) in lines if line.is_due)
        return self.sent[before:]

    def says(self, name, today=TODAY):
        return str(self.lines.refusal(name, today) or "")


@pytest.mark.parametrize(
    "line",
    [
        LINE,
        f"* [X] #Ask-Council {LEASE}",
        f"12. [x] {LEASE} #ask-council ✅ 2026-12-25 ^a1b2c3",
        f"- Home\n\t- [x] {LEASE} #ask-council %% my landlord lies %%",
        f"- [x] {LEASE}\n      #ask-council",
        f"{LINE}\nDear diary, this line is not indented.",
    ],
)
def test_a_ticked_line_is_an_instant_request_and_nothing_else_in_its_note_is(line):
    assert asked(f"---\nhunch: stay\n---\nBefore.\n\n{line}\n- [x] Milk\n\nAfter.") == [(LEASE, {"depth": "instant"})]


def test_the_tick_covers_all_that_is_indented_under_the_line():
    [(question, _)] = asked(f"{LINE}\n\t- Rent is $1,200\n\t- [ ] Ask Jo\n\n\tI like it here.\n- Milk\n\t- Oat")
    assert question == f"{LEASE}\n- Rent is $1,200\n- [ ] Ask Jo\n\nI like it here."


def test_the_tag_names_the_depth_and_the_note_can_only_add_privacy():
    [(_, options)] = asked(f"---\nprivate: yes\nprovider: Local\nbudget: 99\n---\n{LINE}/Deep")
    assert options == {"depth": "deep", "private": True, "provider": "local"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"---\nprovider: nas\n---\n{LINE}", {"provider": "nas"}),
        (f"---\nprovider: Ollama\n---\n{LINE}", {"provider": "ollama"}),
        (f"---\nprovider: Aviva\nweb: aviva.example\n---\n{LINE}", {}),
        (f"{LINE} #Private", {"private": True}),
        (f"Private:: true\n\n{LINE}", {"private": True}),
        (f"{LINE} [private:: yes] [provider:: local]", {"private": True, "provider": "local"}),
        (f"---\nprivate: false\n---\n1. __private__:: true\n\n%% web:: no %%\n{LINE}", {"private": True, "web": False}),
        ("- [x] Call (private::helper) or web::http::client? #ask-council", {}),
        (f"Write `[private:: true]` for that.\n\n{LINE}", {}),
    ],
)
def test_a_wish_for_privacy_counts_wherever_the_note_has_it(text, options):
    assert asked(text)[0][1] == {"depth": "instant"} | options


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"---\nprivat: true\n---\n{LINE}", "Did you mean private?"),
        (f"---\nprovder: local\n---\n{LINE}", "Did you mean provider?"),
        (f"---\nweb: flase\n---\n{LINE}", "true or false"),
        (f"{LINE} [provider:: nas]", "provider::"),
        (f"{LINE}\n\t- **hunch**:: stay", "hunch::"),
    ],
)
def test_a_wish_for_privacy_that_would_not_count_stops_the_line(text, said):
    with pytest.raises(Fault, match=said):
        asked(text)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{start}\n{LINE}\n{end}" for start, end in [("```", "```"), ("~~~md", ""), ("%%", "%%"), ("<!--", "-->")]),
        *(f"{margin}{LINE}" for margin in ("> ", "> [!tip]\n> ", "- > ", "Text\n\n    ")),
        *(LINE.replace("[x]", box) for box in ("[ ]", "[-]", "[/]", "")),
        *(f"- [x] Try{tag}" for tag in (" `#ask-council`", " #ask-councillor", " #ask-council-x", "#ask-council")),
        "- [x] Milk\n#ask-council",
        "- [x] #ask-council",
    ],
)
def test_these_ask_nothing(text):
    assert asked(text) == []


@pytest.mark.parametrize(
    "later",
    [
        [{"monday": f"{LINE} ✅ 2026-12-25"}],
        [{"monday": f"{LINE} 📅 2027-01-01 #home [completion:: 2026-12-25]"}],
        [{"monday": f"{LINE} @done(26-12-25)"}],
        [{"monday": f"{LINE}/deep"}],
        [{"monday": f"{LINE}\n  - I took the advice."}],
        [{"monday": LINE.replace("[[Lease]]", "[[Flat/Lease 2026]]")}],
        [{"monday": LINE.replace("renew", "extend")}],
        [{"monday": OTHERS[0]}],
        [{"monday": LINE[:-3]}, {"monday": LINE.replace("renew", "extend")}],
        [{"monday": DRAFT}, {"monday": LINE}],
        [{"monday": f"{LINE}\n{LINE}"}],
        [{"tuesday": LINE}],
        [{"tuesday": DRAFT}, {"tuesday": LINE}],
        [{"tuesday": f"{DRAFT} 📅 2027-01-01 #home"}, {"tuesday": f"{LINE} 📅 2027-01-01 #home"}],
        [{"tuesday": LINE.replace("month?", "month now?")}],
        [{"tuesday": LINE.replace("month?", "month 🏠 [[2026-12-25]]")}],
        [{"tuesday": f"{LINE} → no, staying here until Easter at least"}],
        [{"monday": ""}, {"tuesday": LINE}],
        [{"monday": "", "tuesday": LINE.replace("renew", "extend")}],
        [{"monday": LINE.replace("renew", "extend")}, {"monday": DRAFT}, {"monday": LINE.replace("renew", "extend")}],
    ],
    ids=ascii,
)
def test_a_line_is_sent_once_whatever_becomes_of_it(later):
    vault = Notes()
    assert vault.save(monday=LINE) == [LEASE]
    assert [vault.save(**texts) for texts in later] == [[]] * len(later)


@pytest.mark.parametrize(
    ("first", "moved"), [("Adopt a greyhound?", "Adopt two greyhounds?"), ("Sofa?", "2026-12-25 09:00 Sofa?")]
)
def test_a_short_line_is_known_through_a_move_and_an_edit(first, moved):
    vault = Notes()
    assert vault.save(monday=f"- [x] {first} #ask-council") == [first]
    assert vault.save(monday="") == vault.save(archive=f"- [x] {moved} #ask-council") == []


def test_a_line_that_is_rolled_over_is_the_same_though_a_task_under_it_was_done():
    vault = Notes()
    vault.save(monday=f"{LINE}\n\t- [ ] Ask Jo")
    assert vault.save(tuesday=f"{DRAFT}\n\t- [x] Ask Jo") == vault.save(tuesday=f"{LINE}\n\t- [x] Ask Jo") == []
    assert "Reconsider:" in vault.says("tuesday")


@pytest.mark.parametrize(
    "questions",
    [
        ("Should I take the job offer from Acme?", "Should I take the job offer from Globex?"),
        ("Should I move?", "Should I move to Leeds?"),
        ("Is it fair? [[A]]", "Is it fair? [[B]]"),
    ],
)
def test_questions_that_only_look_alike_are_both_sent(questions):
    vault = Notes()
    for day, question in zip(("monday", "tuesday"), questions, strict=True):
        assert vault.save(**{day: f"- [x] {question} #ask-council"}) == [question]


@pytest.mark.parametrize(
    "questions", [("Is it fair? [rent:: 1200]", "Is it fair? [rent:: 2400]"), ("#rust or #go?", "#zig or #java?")]
)
def test_a_tick_sends_a_line_that_differs_only_in_its_facts(questions):
    vault = Notes()
    for day, question in zip(("monday", "tuesday"), questions, strict=True):
        vault.save(**{day: f"- [ ] {question} #ask-council"})
        assert vault.save(**{day: f"- [x] {question} #ask-council"}) == [question]


def test_the_same_words_over_other_details_are_named_and_not_dropped():
    vault, first, second = Notes(), f"{LINE}\n\t- Flat A", f"{LINE}\n\t- Flat B"
    vault.save(monday=first)
    assert vault.save(monday=f"{first}\n{second}") == [] and "like an edit" in vault.says("monday")
    vault.save(monday=f"{first}\n{second.replace('[x]', '[ ]')}")
    assert vault.save(monday=f"{first}\n{second}") == [f"{LEASE}\n- Flat B"]


def test_a_recurring_task_is_told_that_it_has_had_its_answer():
    vault = Notes()
    vault.save(tasks=DRAFT)
    assert vault.save(tasks=f"{DRAFT}\n{LINE}") == [LEASE] and not vault.says("tasks")
    assert vault.save(tasks=f"{DRAFT}\n{LINE}\n{LINE}") == [] and "has had its answer" in vault.says("tasks")


def test_a_clock_that_is_set_back_makes_no_import():
    vault = Notes()
    vault.save(monday="\n".join(OTHERS[:3]))
    assert vault.save(after=-3000, tuesday=LINE) == [LEASE]


def test_a_line_like_a_templates_waits_for_a_fresh_tick():
    vault, line = Notes(), "- [x] Use {{mustache}} or JSX? #ask-council"
    assert vault.save(monday=line) == [] and "like a template" in vault.says("monday")
    assert vault.save(monday=line.replace("[x]", "[ ]")) == []
    assert vault.save(monday=line) == ["Use {{mustache}} or JSX?"]


def test_a_new_line_is_sent_beside_an_old_one_or_after_it_has_gone():
    vault = Notes()
    vault.save(monday=LINE)
    assert vault.save(monday=f"{LINE}\n{OTHERS[0]}") == ["Tea or coffee?"]
    vault.save(monday="")
    assert vault.save(monday=OTHERS[1]) == ["Sell the car?"]


@pytest.mark.parametrize(
    ("first", "said"),
    [
        ({"is_old": True}, "before this daemon"),
        ({"bar": "closed"}, "council: never"),
        ({"before": OTHERS[0]}, "like an edit"),
    ],
)
def test_a_line_that_is_not_sent_is_named_for_a_week_and_a_fresh_tick_sends_it(first, said):
    vault, first = Notes(), dict(first)
    vault.save(monday=first.pop("before", ""))
    assert vault.save(monday=LINE, **first) == vault.save(monday=f"More text.\n\n{LINE}") == []
    assert said in vault.says("monday") and not vault.says("monday", TODAY + dt.timedelta(7))
    assert (vault.save(monday=DRAFT), vault.save(monday=LINE), vault.says("monday")) == ([], [LEASE], "")


@pytest.mark.parametrize("seen_as_drafts", [False, True])
def test_many_at_once_wait_for_a_fresh_tick(seen_as_drafts):
    vault, ticked = Notes(), {f"note{number}": line for number, line in enumerate(OTHERS)}
    drafts = {name: line.replace("[x]", "[ ]") for name, line in ticked.items()}
    vault.save(**drafts if seen_as_drafts else {})
    assert vault.save(**ticked) == vault.save(**ticked) == []
    assert "at once" in vault.says("note0", TODAY + dt.timedelta(99))
    assert vault.save(today=LINE) == [LEASE]
    vault.save(**drafts)
    assert len(vault.save(**ticked)) == len(OTHERS)


def test_an_import_that_trickles_in_is_held_from_its_fourth_line_on():
    vault, lines = Notes(), [*OTHERS, LINE]
    sent = [vault.save(after=3, **{f"note{number}": line}) for number, line in enumerate(lines)]
    assert [len(each) for each in sent] == [1, 1, 1, 0, 0] and "at once" in vault.says("note4")


def test_a_person_who_ticks_down_a_list_is_no_import():
    vault, drafts = Notes(), [line.replace("[x]", "[ ]") for line in OTHERS]
    vault.save(monday="\n".join(drafts))
    for count in range(1, 5):
        assert len(vault.save(after=1, monday="\n".join(OTHERS[:count] + drafts[count:]))) == 1
