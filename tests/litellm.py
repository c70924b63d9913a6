"""A real LiteLLM proxy on loopback, which answers Claude's API from an Ollama. It has an environment of its own."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import yaml

from tests.ollama import MODEL, free_port, is_listening

KEY = "sk-dummy-key-for-the-loopback-proxy"
_BUILT = Path(__file__).parent.parent / "build/litellm/bin"
_FETCHED_UNLESS_LOCAL = (
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "MODEL_COST_MAP",
    "POLICY_TEMPLATES",
)


@contextmanager
def real_litellm(folder, ollama_url, name):
    """Yield the proxy's address. It serves Ollama's model under `name`, to those who have KEY."""
    program = shutil.which("litellm") or shutil.which("litellm", path=_BUILT)
    assert program, "LiteLLM is not installed: put it on PATH, or run `make test-litellm`."
    dropped = ["thinking", "reasoning_effort"]
    model = {"model": f"ollama_chat/{MODEL}", "api_base": ollama_url, "additional_drop_params": dropped}
    settings = {"model_list": [{"model_name": name, "litellm_params": model}], "general_settings": {"master_key": KEY}}
    (folder / "litellm.yaml").write_text(yaml.safe_dump(settings))
    address, log = ("127.0.0.1", free_port()), folder / "litellm.log"
    command = [program, "--config", "litellm.yaml", "--host", address[0], "--port", str(address[1])]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    environment |= {f"LITELLM_LOCAL_{each}": "True" for each in _FETCHED_UNLESS_LOCAL}
    with log.open("w") as out, subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out) as proxy:
        try:
            while not is_listening(address):
                assert proxy.poll() is None, log.read_text()
                time.sleep(0.5)
            yield f"http://{address[0]}:{address[1]}"
        finally:
            proxy.terminate()
