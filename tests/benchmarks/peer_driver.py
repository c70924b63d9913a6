"""Runs one council in a peer's own virtual environment: `python peer_driver.py NAME < job.json`.

It prints how many members were heard in the first wave.
"""

import asyncio
import json
import sys


def stay_on_loopback(event, arguments):
    """A peer that ignored its settings would call its vendor, or report on itself."""
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise PermissionError(f"The benchmark allows no connection to {host}.")


async def agent_council(job):
    from agent_council import CouncilOrchestrator, JudgeConfig, MemberConfig

    model = {"provider": "anthropic", "model": job["model"]}
    members = [MemberConfig(id=slug, name=slug, persona=sheet, **model) for slug, sheet in job["personas"].items()]
    session, _ = await CouncilOrchestrator(members, JudgeConfig(**model), rounds=2).run(job["question"])
    return len(session.rounds[0].responses)


async def llm_council_core(job):
    from llm_council.council import run_full_council
    from llm_council.gateway.resolver import resolve_endpoint

    assert resolve_endpoint()[0].startswith(job["url"]), "It did not take its base URL from the YAML."
    answers, *_ = await run_full_council(job["question"], bypass_cache=True)
    return len(answers)


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    council = {"agent-council": agent_council, "llm-council-core": llm_council_core}[sys.argv[1]]
    print(asyncio.run(council(json.load(sys.stdin))))
