"""What a prompt must spell out, because a schema may not hold it or an image cannot say it."""

import base64
import io
import json

from PIL import Image

from tests.canaries import sent
from tests.desk import QUESTION
from tests.trials import SMALL, run_until

OPTIONS = ["Start CANARY_chemo now", "Wait for CANARY_scan"]


def test_no_schema_holds_the_users_words_and_no_note_a_label(desk, script):
    script.stances = {"holt": OPTIONS[1]}
    desk.write("CANARY_title", "CANARY_note")
    request = SMALL | {"depth": "standard", "options": OPTIONS, "criteria": ["CANARY_pain", "CANARY_cost"]}
    session = desk.decide("What about CANARY_question? [[CANARY_title]]", **request)

    assert session.state == "done"
    assert {"chemo", "scan", "question", "note"} <= sent(desk.calls())
    assert [call.task for call in desk.calls() if "canary" in json.dumps(call.schema).lower()] == []
    assert session.record("round-1/holt")["data"]["stance"] == OPTIONS[1]
    assert session.record("round-1/vaasa")["data"]["stance"] == OPTIONS[0]
    assert "option_" not in session.read("outcome")


def test_a_reply_may_give_a_label_in_any_case_or_the_words(desk, script):
    script.on("turn", member="holt", stance="Option_2")
    script.on("turn", member="vaasa", stance=OPTIONS[1].lower())
    desk.ask(options=OPTIONS, **SMALL)
    session = run_until(desk, "ballot")
    assert {session.record(f"round-1/{member}")["data"]["stance"] for member in SMALL["cast"]} == {OPTIONS[1]}


def test_images_are_named_in_the_order_that_they_are_sent(desk):
    for name, width in {"Rack.png": 30, "Attic.png": 20}.items():
        Image.new("RGB", (width, 10)).save(desk.root / name)
    desk.ask(f"{QUESTION} ![[Rack.png]] ![[Missing.png]] ![[Attic.png]]", **SMALL)
    run_until(desk, "turn")
    call = desk.calls("turn")[0]
    images = [base64.b64decode(block["source"]["data"]) for block in call.blocks if block["type"] == "image"]
    assert [Image.open(io.BytesIO(image)).width for image in images] == [30, 20]
    assert "\n1. Rack.png\n2. Attic.png" in call.shared
