"""Two other councils beside this one: ten members, three waves, the same latency and the same material to read."""

import json
import shutil
import statistics
import subprocess
import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tests.benchmarks import waves
from tests.benchmarks.figures import Figure, Table
from tests.benchmarks.lifelike import RESEARCH_NOTES, Lifelike, prose
from tests.benchmarks.peer_api import MODEL, RATE_LIMITED, PeerAPI
from tests.benchmarks.rig import BUILD, scratch
from tests.council import TEN
from tests.desk import QUESTION

PEERS = {
    "agent-council": ["agent-council==0.2.1", "anthropic<1"],
    "llm-council-core": ["llm-council-core==0.53.0"],
}
TEMPLATE = Path(__file__).parents[2] / "vault-template"
SWITCHES = {
    "LLM_COUNCIL_TELEMETRY": "off",
    "LLM_COUNCIL_OFFLINE": "true",
    "LLM_COUNCIL_MODEL_INTELLIGENCE": "false",
    "LLM_COUNCIL_DISCOVERY_ENABLED": "false",
}


def peers(repeats):
    repeats, script = min(repeats, 3), Lifelike()
    script.on("turn", member="vale", round=1, times=1, reply=RATE_LIMITED)
    runs = {"council-daemon": [list(chain(*waves.three_waves(Lifelike()))) for _ in range(repeats)]}
    limited = waves.three_waves(script)
    refused = {"council-daemon": (list(chain(*limited)), sum(c.status == 200 for c in limited[0]))}
    for name in PEERS:
        runs[name] = [_run(name)[0] for _ in range(repeats)]
        refused[name] = _run(name, refuse=4)
        yield Figure(f"{name}: three waves, over its floor", [_over_latency(run) for run in runs[name]], "×")

    ours = statistics.median(map(_seconds, runs["council-daemon"]))
    rows = []
    for name, each in runs.items():
        seconds, (calls, heard) = statistics.median(map(_seconds, each)), refused[name]
        at_one_price = [replace(call, body=call.body | {"model": MODEL}) for call in each[0]]
        paid, uncached = waves.input_bill(at_one_price), waves.input_bill(at_one_price, cached=False)
        time = [f"{seconds:.2f} s", f"{seconds / (3 * waves.LATENCY):.2f}×", f"{seconds - ours:+.2f} s"]
        after_429 = f"{heard} of 10 heard, {_seconds(calls) - seconds:+.1f} s"
        rows.append([name, len(each[0]), *time, f"${paid:.3f}", f"{paid / uncached:.2f}×", after_429])
    head = ["Council", "Calls", "Time", "Over 1.5 s", "Against ours", "Input bill", "Over uncached", "After one 429"]
    yield Table(head, rows)


def _seconds(calls):
    return waves.wall([calls])


def _over_latency(calls):
    return _seconds(calls) / (3 * waves.LATENCY)


def _run(name, refuse=None):
    """The calls of one council, and how many members it heard."""
    python = _installed(name)
    notes = [prose(310, number) for number in range(RESEARCH_NOTES)]
    personas = {slug: next(TEMPLATE.rglob(f"{slug}/persona.md")).read_text().split("---\n", 2)[2] for slug in TEN}
    with scratch() as home, PeerAPI(waves.LATENCY, refuse) as api:
        gateway = {"enabled": True, "base_url": f"{api.url}/v1/chat/completions"}
        settings = {"council": {"gateways": {"default": "openrouter", "providers": {"openrouter": gateway}}}}
        (home / "llm_council.yaml").write_text(json.dumps(settings))
        environment = SWITCHES | {
            "HOME": str(home),
            "ANTHROPIC_BASE_URL": api.url,
            "ANTHROPIC_API_KEY": "dummy",
            "OPENROUTER_API_KEY": "dummy",
            "LLM_COUNCIL_MODELS": ",".join(f"anthropic/{slug}" for slug in TEN),
            "LLM_COUNCIL_CHAIRMAN": "anthropic/chair",
        }
        job = {"url": api.url, "model": MODEL, "personas": personas, "question": "\n\n".join([QUESTION, *notes])}
        command = [python, "-I", Path(__file__).with_name("peer_driver.py"), name]
        done = subprocess.run(
            command, input=json.dumps(job), env=environment, cwd=home, capture_output=True, text=True, timeout=120
        )
    assert done.returncode == 0, done.stderr
    assert refuse or len(api.calls) == 21, f"{name} made {len(api.calls)} calls, not two waves of ten and a judge's."
    return api.calls, int(done.stdout.split()[-1])


def _installed(name):
    folder = BUILD / name
    if not (folder / "built").exists():
        print(f"  installing {name}, once", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-qq", *PEERS[name]], check=True)
        (folder / "built").touch()
    return folder / "bin/python"
