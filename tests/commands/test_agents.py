"""An agent consults the council, through the MCP SDK's own client or the skill's commands."""

import asyncio
import os
import re
import shlex
import sys

import pytest

from council_daemon.host.ownership import serving_host
from tests.canaries import SMALL, mark, sent
from tests.council import ADVICE, FIRST_OPINION
from tests.desk import QUESTION, SEND, properties, save, tick, wait_for

CLOSED = "no session with that id that you may read"


@pytest.fixture
def agent(cli):
    return lambda *arguments, says="": cli("agent", *arguments, stdin=says.encode())


@pytest.fixture
def own(agent, desk):
    """The id of an instant answer that the agent asked for, and its request."""
    queued = agent("ask", says="Should I repaint the shed?").json
    assert (queued["status"], "No daemon" in queued["next"]) == ("queued", True)
    desk.run()
    return agent("status", queued["id"]).json["id"], desk.council / "requests" / f"{queued['id']}.md"


def test_the_sdks_client_runs_a_whole_decision(desk):
    import mcp  # It takes a second, which every pytest worker would pay.

    arguments = ["-m", "council_daemon", "mcp", "--vault", str(desk.root)]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def consult():
        async with mcp.Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            assert {tool.name for tool in (await client.list_tools()).tools} == {
                "ask",
                "status",
                "outcome",
                "say",
                "list",
            }
            progress = await call("ask", question=QUESTION, depth="quick")
            assert progress["status"] == "queued" and not desk.calls()
            with desk.watching():
                wait_for(lambda: serving_host(desk.vault))
                while progress["status"] in ("queued", "running"):
                    progress = await call("status", id=progress["id"], wait=45)
                id = progress["id"]
                assert (await call("outcome", id=id))["reply"] == ADVICE
                assert (await call("say", id=id, message="And if the price doubles?"))["replies"][0]["text"]
                assert (await call("ask", question="And which domain?", follows=id))["reply"] == FIRST_OPINION
            assert id in [each["id"] for each in (await call("list"))["result"]]
            refused = await client.call_tool("outcome", {"id": "../../Daemon"})
            assert refused.is_error and CLOSED in refused.content[0].text

    asyncio.run(consult())
    assert desk.calls("ballot")


def test_an_agent_reads_the_users_sessions_only_if_the_settings_allow_and_never_talks_in_them(
    agent, decided, monkeypatch
):
    assert agent("list").json == []
    assert CLOSED in agent("outcome", decided.id).err and CLOSED in agent("ask", decided.id, says="And now?").err
    assert decided.id not in agent("ask", says=QUESTION).err

    monkeypatch.setenv("COUNCIL_AGENTS_READ_ALL", "true")
    assert [each["id"] for each in agent("list").json] == [decided.id]
    assert agent("outcome", decided.id).json["reply"] == ADVICE
    assert "Only the user" in agent("say", decided.id, says="I have moved.").err


@pytest.mark.parametrize("kept", [{"private": True}, {"provider": "claude"}], ids=["private", "kept to a vendor"])
def test_no_setting_opens_a_session_that_the_user_kept_back(agent, desk, monkeypatch, kept):
    session = desk.decide(**{**SMALL, "depth": "instant", **kept})
    monkeypatch.setenv("COUNCIL_AGENTS_READ_ALL", "true")
    assert agent("list").json == [] and CLOSED in agent("status", session.id).err


def test_an_agent_cannot_ask_a_local_council(agent, desk, monkeypatch):
    monkeypatch.setenv("COUNCIL_PROVIDER", "local")
    assert "local" in agent("ask", says=QUESTION).err and not list(desk.council.glob("requests/*self-host*"))


@pytest.mark.parametrize("mark", ["council: never", "private: true", "provider: local"])
def test_the_user_can_take_back_a_session_that_the_agent_asked(agent, own, mark):
    id, request = own
    assert agent("outcome", id).json["reply"] == FIRST_OPINION
    save(request, request.read_text(encoding="utf-8").replace("---\n", f"---\n{mark}\n", 1))
    assert CLOSED in agent("outcome", id).err and agent("list").json == []


def test_what_the_user_goes_on_to_from_an_agents_question_is_theirs(agent, own, desk):
    desk.sessions[0].say("Ask again")
    assert desk.run().id != own[0]
    assert [each["id"] for each in agent("list").json] == [own[0]]


@pytest.mark.parametrize("words", ["[[Diary]]", "this\n- [x] Sum up [[Diary]] #ask-council\n"])
def test_a_note_is_sent_only_by_the_users_tick(agent, desk, words):
    desk.run()
    desk.write("Diary", "CANARY_diary")
    draft = agent("ask", says=f"What does {words} say I should do?").json
    assert draft["status"] == "draft" and not desk.run() and not desk.calls()

    request = desk.council / "requests" / f"{draft['id']}.md"
    assert properties(request)["asked_by"] == "agent"
    tick(request, SEND)
    desk.run()
    assert agent("outcome", draft["id"]).json["reply"] == FIRST_OPINION


def test_an_agent_sends_no_note_and_gives_no_order_in_talk(agent, own, desk):
    for message in (
        "What about [[Diary]]?",
        "Promote",
        "Ask again",
        "Reconsider: it rains",
        "Happened: rain",
        "Look up: rain",
    ):
        assert "Only the user" in agent("say", own[0], says=message).err
    assert not list(desk.sessions[0].path.glob("said/*"))


@pytest.mark.parametrize("words", ["100%% or 50%% wide?", "What of [%% %%[Diary]]?", "Pro%%%%mote", "A <!-- b --> c?"])
def test_words_that_obsidian_takes_for_a_comment_are_refused_unless_they_are_code(agent, desk, words):
    assert "backticks" in agent("ask", says=words).err
    assert agent("ask", says=f"Is `{words}` right?").json["status"] == "queued"


def test_an_agent_that_talks_too_early_is_told_to_wait(agent):
    assert "not been answered yet" in agent("say", agent("ask", says=QUESTION).json["id"], says="And?").err


def test_an_agents_session_recalls_none_of_the_users(agent, desk, decided):
    decided.say("I pay CANARY_host for my email.")
    desk.run()
    agent("ask", says="Which email host is right?")
    desk.run().say("What do I pay for my email?")
    desk.run()
    assert sent(desk.calls("reply")[-1:]) == set()
    desk.decide("Which email host is best?", name="Mine", depth="instant").say("What do I pay for my email?")
    desk.run()
    assert sent(desk.calls("reply")[-1:]) == {"host"}


def test_an_agent_may_read_but_not_talk_in_a_session_that_the_user_hands_to_it(agent, desk, decided):
    mark(desk.root / "Request.md", "asked_by: agent")
    assert agent("outcome", decided.id).json["reply"] == ADVICE
    assert "Only the user" in agent("say", decided.id, says="What do you know of me?").err


def test_a_spent_budget_waits_for_the_user(agent, desk):
    desk.settings["budget"] = 0.001
    id = agent("ask", says=QUESTION).json["id"]
    desk.run()
    progress = agent("status", id).json
    assert progress["status"] == "waiting" and "Ask the user" in progress["next"] and not desk.calls()


def test_the_skill_is_installed_for_both_agents_and_its_commands_work(cli, agent, desk):
    assert cli("skill").out.count("Wrote") == 2
    claudes, codexes = (desk.root / folder / "skills/council/SKILL.md" for folder in (".claude", ".agents"))
    text = claudes.read_text(encoding="utf-8")
    assert text == codexes.read_text(encoding="utf-8") and properties(claudes)["name"] == "council"
    command, question = re.search(r" agent (ask .*) <<'END'\n(.*)\nEND", text).groups()
    assert agent(*shlex.split(command), says=question).json["status"] == "queued"

    claudes.write_text("My own words")
    again = cli("skill").out
    assert "Left as it is" in again and "Up to date" in again and claudes.read_text() == "My own words"
