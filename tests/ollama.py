"""A real Ollama on loopback, with a small model and folders of its own."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

MODEL = "smol"
_BUILT = Path(__file__).parent.parent / "build/ollama/bin"


@contextmanager
def real_ollama(folder, *, context=8192, source="HuggingFaceTB/SmolLM2-135M-Instruct"):
    """Yield the server's address. It offers `source` under the name MODEL, and keeps its files in `folder`."""
    from council_daemon.models.providers.embedded import weights

    program = shutil.which("ollama") or shutil.which("ollama", path=_BUILT)
    assert program, "Ollama is not installed: put it on PATH, or run `make test-ollama` with micromamba."
    # A copy, because Ollama refuses the symbolic links in Hugging Face's cache.
    shutil.copytree(weights.on_disk(source) or weights.download(source, print), folder / "source")
    # More threads spin while they wait for a core that is shared.
    (folder / "Modelfile").write_text(f"FROM {folder / 'source'}\nPARAMETER num_thread 1\n")
    address = "127.0.0.1", free_port()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{address[1]}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(context),
    }
    log = folder / "ollama.log"
    with log.open("w") as out, subprocess.Popen([program, "serve"], env=environment, stdout=out, stderr=out) as server:
        try:
            while not is_listening(address):
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            subprocess.run([program, "create", MODEL], cwd=folder, env=environment, check=True, capture_output=True)
            yield f"http://{environment['OLLAMA_HOST']}"
        finally:
            server.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0
