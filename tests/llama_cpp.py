"""A real llama.cpp server on loopback. Its GGUF file is the one that Ollama makes from a model's own weights."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.ollama import free_port, real_ollama

_BUILT = Path(__file__).parent.parent / "build/llama.cpp/bin"


def made_gguf(folder):
    """At eight bits, because conda-forge's build runs Ollama's sixteen several times slower."""
    with real_ollama(folder):
        blob = max((folder / ".ollama/models/blobs").iterdir(), key=lambda blob: blob.stat().st_size)
    subprocess.run([_program("llama-quantize"), blob, folder / "model.gguf", "Q8_0"], check=True, capture_output=True)
    return folder / "model.gguf"


@contextmanager
def real_llama_cpp(gguf, log, *, context=8192):
    """Yield the server's address. It serves its one model under any name."""
    port = free_port()
    command = [_program("llama-server"), "-m", gguf, "--host", "127.0.0.1", "--port", str(port), "-c", str(context)]
    command += ["-np", "1", "--threads", "1", "--offline"]  # More threads spin while they wait for a shared core.
    environment = {"PATH": os.environ["PATH"], "HOME": str(log.parent), "OMP_NUM_THREADS": "1"}
    with log.open("w") as out, subprocess.Popen(command, env=environment, stdout=out, stderr=out) as server:
        try:
            while not _is_ready(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _program(name):
    program = shutil.which(name) or shutil.which(name, path=_BUILT)
    assert program, "llama.cpp is not installed: put it on PATH, or run `make test-llamacpp` with micromamba."
    return program


def _is_ready(port):
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health", headers={"Connection": "close"})
        return connection.getresponse().status == 200
    return False
