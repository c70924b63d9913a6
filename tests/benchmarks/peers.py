"""Two other councils beside this one: ten members, three waves, the same latency and the same material to read.

Each has the same research notes and answers of the same length. A peer's third wave is one judge, where ours is ten
ballots. All input is priced as Sonnet's.
"""

import json
import shutil
import statistics
import subprocess
import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path

from council_daemon.protocol.records.depth import DEPTHS
from tests.benchmarks import waves
from tests.benchmarks.figures import Figure, Table
from tests.benchmarks.lifelike import Lifelike, prose
from tests.benchmarks.peer_api import MODEL, RATE_LIMITED, PeerAPI
from tests.benchmarks.rig import BUILD, scratch
from tests.council import TEN
from tests.desk import QUESTION

US = "council-daemon"
LATENCIES = (waves.LATENCY, 0.5)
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
    rows = []
    for latency in LATENCIES:
        behind, compared = _compared(latency, min(repeats, 3))
        yield Figure(f"Three waves at {latency:g} s a call: our time less the fastest peer's", [behind], "s", 0)
        rows += compared
    yield Table(["Council", "A call", "Calls", "Time", "Against ours", "Input bill", "Over uncached"], rows)

    script = Lifelike()
    script.on("turn", member="vale", round=1, times=1, reply=RATE_LIMITED)
    ours = waves.session(script, min(LATENCIES)).waves
    limited = {US: (list(chain(*ours)), sum(call.status == 200 for call in ours[0]))}
    limited |= {name: _run(name, min(LATENCIES), refuse=4) for name in PEERS}
    rows = [[name, f"{heard} of 10", f"{waves.wall([calls]):.2f} s"] for name, (calls, heard) in limited.items()]
    yield Table([f"After one 429, at {min(LATENCIES)} s a call", "Heard", "Time"], rows)


def _compared(latency, repeats):
    """How many seconds we are behind the fastest peer, and a row for each council."""
    runs = {US: [list(chain(*waves.usual_session(latency, number).waves)) for number in range(repeats)]}
    runs |= {name: [_run(name, latency)[0] for _ in range(repeats)] for name in PEERS}
    seconds = {name: statistics.median(waves.wall([calls]) for calls in each) for name, each in runs.items()}
    rows = []
    for name, (calls, *_) in runs.items():
        at_one_price = [replace(call, body=call.body | {"model": MODEL}) for call in calls]
        times = [f"{seconds[name]:.2f} s", f"{seconds[name] - seconds[US]:+.2f} s"]
        bill = [f"${waves.input_bill(at_one_price):.3f}", f"{waves.cached_share(at_one_price):.2f}×"]
        rows.append([name, f"{latency:g} s", len(calls), *times, *bill])
    return seconds[US] - min(seconds[name] for name in PEERS), rows


def _run(name, latency, refuse=None):
    """The calls of one council, and how many members it heard."""
    python = _installed(name)
    notes = [prose(310, number) for number in range(DEPTHS["standard"].topics[1])]
    personas = {slug: next(TEMPLATE.rglob(f"{slug}/persona.md")).read_text().split("---\n", 2)[2] for slug in TEN}
    with scratch() as home, PeerAPI(latency, refuse) as api:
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
