"""The PDFs and images that go with a call. While any call holds a file, the others are given the same copy."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from council_daemon.context.sources import load_attachment
from council_daemon.faults import Fault
from council_daemon.models.call import Attachment
from council_daemon.protocol.records.material import Source
from council_daemon.vault.paths import Vault

_held: WeakValueDictionary[tuple[Vault, str, str], Attachment] = WeakValueDictionary()
_loader = ThreadPoolExecutor(1, "council-attachments")
"""One thread reads every file. The C allocator keeps a large block for each thread that has ever used one."""


def attachments_of(vault: Vault, sources: Iterable[Source]) -> tuple[tuple[Attachment, ...], list[str]]:
    """The files, and a notice for each that can no longer be had."""
    attachments, lost = [], []
    for source in sources:
        if source.kind in ("pdf", "image") and not source.text and not source.problem:
            try:
                attachments.append(_loader.submit(_shared, vault, source).result())
            except Fault as fault:
                lost.append(f"{fault.cause} The council went on without it. {fault.remedy}")
    return tuple(attachments), lost


def _shared(vault: Vault, source: Source) -> Attachment:
    key = (vault, source.name, source.sha256)
    if (attachment := _held.get(key)) is None:
        content = load_attachment(vault, source)
        attachment = _held[key] = Attachment(source.name, source.media_type, content, source.pages)
    return attachment
