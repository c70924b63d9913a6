"""Python decides and a layout only words the result."""

import datetime as dt
import json
import re
from pathlib import Path
from types import ModuleType

import pytest
from jinja2 import Environment, nodes

from council_daemon import reports
from council_daemon.obsidian.markdown import json_block
from council_daemon.protocol.records.material import KINDS, Data, Request
from council_daemon.protocol.records.rulings import Bill, Mark, Record, Verdict
from council_daemon.protocol.records.session import Session
from council_daemon.reports import gate, record
from council_daemon.reports.debate import transcripts
from council_daemon.reports.opening import brief
from council_daemon.reports.outcome import outcome
from council_daemon.reports.render import Report
from council_daemon.vault.paths import Vault
from council_daemon.vault.session import sessions
from council_daemon.vault.session.records import RecordFolder

LAYOUTS = {path.stem: Environment().parse(path.read_text()) for path in Path(reports.__path__[0]).glob("layouts/*.md")}
RELEASED = Vault((Path(__file__).parents[1] / "vaults" / "format-1").resolve())
NOW = dt.datetime(2027, 1, 1, tzinfo=dt.UTC)


@pytest.fixture(scope="module")
def decided():
    return sessions.load(RELEASED, "2026-12-25_review", NOW.date())


def within(value):
    """A value, and all that a layout could reach from it."""
    yield value
    if isinstance(value, ModuleType | Session | Request):
        return
    listed = value if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).values()
    for each in value.values() if isinstance(value, dict) else listed:
        yield from within(each)


def test_no_report_holds_the_session_the_request_or_a_module(decided):
    session, to = decided.session, decided.links
    made = [
        *(build(session, to) for build in (outcome.report, brief.report, *transcripts.BY_NOTE.values())),
        *(gate.report(session, offered.gate) for offered in session.offers.values()),
        *(record.report(session, to, each, "{}") for each in session.records.values()),
    ]
    assert [each for each in within([to, made]) if isinstance(each, ModuleType | Session | Request)] == []
    fields = {str(field.type) for kind in Report.__subclasses__() for field in kind.__dataclass_fields__.values()}
    assert [field for field in fields if re.search(r"\b(Session|Request|StoredSession)\b", field)] == []


def test_no_layout_names_the_session_or_does_arithmetic():
    sums = nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv
    for name, layout in LAYOUTS.items():
        assert not {each.name for each in layout.find_all(nodes.Name)} & {"session", "request"}, name
        assert not list(layout.find_all(sums)), name


def test_no_layout_glues_words_together():
    """A value is trimmed on its way in, so a space at the edge of a quoted text in `{{ }}` would be lost."""

    def printed(node):
        if isinstance(node, nodes.CondExpr):
            return [*printed(node.expr1), *printed(node.expr2)]
        if isinstance(node, nodes.Mod):
            return printed(node.left)
        return [node.value] if isinstance(node, nodes.Const) and isinstance(node.value, str) else []

    outputs = (node for layout in LAYOUTS.values() for output in layout.find_all(nodes.Output) for node in output.nodes)
    assert [text for node in outputs for text in printed(node) if text != text.strip()] == []


def test_a_request_with_no_send_box_is_told_what_was_read(desk):
    desk.ask(box=None)
    assert "Only the request's own text has been read." in desk.run().gate.read_text()


def note_of(pages, step, data):
    return pages.render(record.report(pages.session, pages.links, Record(step, data, NOW), "{}"))


@pytest.mark.parametrize(
    ("step", "title"),
    [
        ("unanswered-1", "A call was billed, and gave no reply"),
        ("ask-again", "The question was asked again"),
        ("review-1.reconvened", "The question was asked again"),
        ("filed/research-2", "The session's notes were brought up to date"),
        ("filed/initial-answers", "The session's notes were brought up to date"),
        ("filed/expert-ada-2", "The session's notes were brought up to date"),
        ("something-new", "A step was done"),
    ],
)
def test_a_mark_has_a_true_title(decided, step, title):
    assert f"\n# {title}\n" in note_of(decided, step, Mark())


def test_a_kind_of_record_with_no_prose_has_its_sentences_listed(decided, monkeypatch):
    class Errand(Data):
        open_points: list[dict[str, str]]
        urgent: bool = True
        remark: str = ""

    monkeypatch.setitem(KINDS, "errand", Errand)
    note = note_of(decided, "errand", Errand(open_points=[{"who": "Ann", "what": "Call the bank."}]))
    assert "# A step was done\n\n- Call the bank.\n\n*Part of" in note


def test_a_paid_record_whose_prose_raises_is_kept_as_json_alone(decided, tmp_path):
    unseated = Verdict(winner="nobody", date=NOW.date(), review_on=NOW.date())  # Its prose looks the name up.
    paid = Record("verdict", unseated, NOW, bill=Bill(model="m", cost_usd=0.5))
    RecordFolder(tmp_path).write(paid, decided)

    note = (tmp_path / "turns" / "verdict.md").read_text()
    assert "could not be put into words" in note
    assert json.loads(json_block(note))["data"]["winner"] == "nobody"
    turns = RecordFolder(tmp_path)
    turns.refresh()
    assert turns.records == {"verdict": paid}
