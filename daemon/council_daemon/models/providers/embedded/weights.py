"""The embedded model's files: the download, and the quantised copy that makes later starts quick."""

import hashlib
import importlib.metadata
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from council_daemon import files
from council_daemon.faults import Fault
from council_daemon.language import _, later
from council_daemon.language.numbers import number

QUANTISATION = "Q4K"
_SMALL_MODEL_BYTES = 10**9
Report = Callable[[str], None]

# Repositories also carry ONNX exports and training logs, several times the size of the model.
_NEEDED = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.*",
    "model*.safetensors",
    "model.safetensors.index.json",
]
_NAME_A_MODEL = later(
    "Set `local_model` to a Hugging Face name (owner/model) or to a folder with all its files, "
    "as safetensors. For a model on your own server, set `local_url` too."
)
_REPORT_SECONDS = 3


def on_disk(model: str) -> Path | None:
    """The model's folder, or None if it has yet to be downloaded. Never uses the network."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    folder = Path(model).expanduser()
    if folder.is_dir():
        if not _holds_a_model(folder):
            raise Fault(_("The folder %(model)s holds no complete chat model.", model=model), _NAME_A_MODEL)
        return folder.resolve()
    try:
        folder = Path(snapshot_download(model, allow_patterns=_NEEDED, local_files_only=True))
    except HFValidationError:
        raise Fault(_("%(model)s is neither a folder nor a Hugging Face name.", model=model), _NAME_A_MODEL) from None
    except OSError:  # Not in the cache.
        return None
    return folder if _holds_a_model(folder) else None


def download(model: str, report: Report) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RepositoryNotFoundError

    report(_("Looking up %(model)s", model=model))
    try:
        plan = snapshot_download(model, allow_patterns=_NEEDED, dry_run=True)
        size = sum(file.file_size or 0 for file in plan if file.will_download)
        progress = _progress_bar(model, size, report)
        folder = Path(snapshot_download(model, allow_patterns=_NEEDED, tqdm_class=progress))
    except Exception as error:  # The hub's, the HTTP client's and the disk's errors share no other base.
        if isinstance(error.__cause__ or error, RepositoryNotFoundError):
            raise Fault(
                _("Hugging Face has no model %(model)s that is open to you.", model=model), _NAME_A_MODEL
            ) from error
        raise Fault(
            _("%(model)s could not be downloaded: %(value)s.", model=model, value=first_line(error.__cause__ or error)),
            _("Check the connection, the free disk space and the name in `local_model`."),
        ) from error
    if not _holds_a_model(folder):
        raise Fault(_("%(model)s is not a chat model in the safetensors format.", model=model), _NAME_A_MODEL)
    return folder


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__


def _holds_a_model(folder: Path) -> bool:
    """Whether every file is there. The hub hands back the folder of an interrupted download as if it were whole."""
    needed = {"config.json", "tokenizer.json"}
    index = folder / "model.safetensors.index.json"
    try:
        needed.update(
            json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
        )
        has_template = "chat_template" in json.loads((folder / "tokenizer_config.json").read_bytes())
    except (OSError, ValueError, KeyError):
        return False
    return all((folder / name).is_file() for name in needed) and (has_template or any(folder.glob("chat_template.*")))


def _progress_bar(model: str, size: int, report: Report) -> Any:
    """A tqdm class that reports lines. The hub makes several bars of it; those in bytes cover all the files."""
    from huggingface_hub.utils.tqdm import tqdm

    reported = 0.0

    def show(done: float) -> None:
        nonlocal reported
        reported = time.monotonic()
        report(
            _(
                "Downloading %(model)s: %(done)s of %(size)s GB",
                model=model,
                done=number(done / 1e9, 1),
                size=number(size / 1e9, 1),
            )
        )

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.unit == "B" and time.monotonic() - reported >= _REPORT_SECONDS:
                show(self.n)

        def display(self, *args: Any, **options: Any) -> None:
            """Draw nothing."""

    show(0)
    return Bar


class Quantised:
    """A model's quantised copy. Hold its `lock` while using it, since other daemons share it.

    The runtime writes the files, and not atomically. They count only while a receipt beside them, written last,
    describes them, the weights they came from and the runtime that made them.
    """

    def __init__(self, model: str, source: Path, cache: Path) -> None:
        self._source = source
        self._size = sum(path.stat().st_size for path in source.glob("*.safetensors"))
        self.kind = "Q8_0" if self._size < _SMALL_MODEL_BYTES else QUANTISATION
        """A small model saves little memory at four bits, and the smallest run several times slower there."""
        self._folder = cache / f"{Path(model).name}-{hashlib.sha256(os.fsencode(model)).hexdigest()[:8]}"
        self._receipt = self._folder / "receipt.txt"
        self.lock = FileLock(f"{self._folder}.lock")
        files.make_folder(self._folder)

    def shards(self) -> list[str]:
        """The files to load, or none if they must be made."""
        if self._receipt.is_file() and self._receipt.read_bytes() == self._description():
            return [str(path) for path in sorted(self._folder.glob("*.uqff"))]
        return []

    def fits_in_memory(self) -> bool:
        """Whether making the copy would leave the machine usable. Quantising at each start needs less."""
        if sys.platform == "win32":
            return True
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        with suppress(OSError, ValueError):  # A container's limit, where there is one.
            memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
        return 2 * self._size < memory

    def cleared(self) -> str:
        """Remove what an earlier attempt left, and name the file to write."""
        for path in self._folder.iterdir():
            files.remove(path)
        return str(self._folder / "model.uqff")

    def keep(self) -> None:
        for path in self._folder.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        files.replace(self._receipt, self._description(), within=self._folder)

    def _description(self) -> bytes:
        paths = [*self._source.glob("*.safetensors"), *self._folder.iterdir()]
        lines = [f"{p} {p.stat().st_size} {p.stat().st_mtime_ns}" for p in sorted(paths) if p != self._receipt]
        return os.fsencode("\n".join([f"mistralrs {importlib.metadata.version('mistralrs')} {self.kind}", *lines]))
