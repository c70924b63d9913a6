"""The PDFs and images that go with a call. While any call holds a file, the others are given the same copy."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from council_daemon.context.sources import load_attachment
from council_daemon.faults import Fault
from council_daemon.language import _
from council_daemon.models.call import Attachment
from council_daemon.protocol.records.material import Source
from council_daemon.vault.paths import Vault

_held: WeakValueDictionary[tuple[Vault, str, str, int], Attachment] = WeakValueDictionary()
_loader = ThreadPoolExecutor(1, "council-attachments")
"""One thread reads every file. The C allocator keeps a large block for each thread that has ever used one."""


def attachments_of(vault: Vault, sources: Iterable[Source]) -> tuple[tuple[Attachment, ...], list[str]]:
    """The files, and a notice for each that can no longer be had."""
    attachments, lost = [], []
    for source in sources:
        if source.media_type and not source.problem:
            try:
                attachments += _loader.submit(_shared, vault, source).result()
            except Fault as fault:
                lost.append(
                    _("%(cause)s The council went on without it. %(remedy)s", cause=fault.cause, remedy=fault.remedy)
                )
    return tuple(attachments), lost


def _shared(vault: Vault, source: Source) -> list[Attachment]:
    keys = [(vault, source.name, source.sha256, number) for number in range(max(1, source.pictures))]
    if len(held := [each for each in map(_held.get, keys) if each]) == len(keys):
        return held
    files = load_attachment(vault, source)
    attachments = [
        Attachment(
            name=f"{source.name}, {number} of {len(files)}" if len(files) > 1 else source.name,
            media_type=source.media_type,
            data=file,
            pages=0 if source.pictures else source.pages,
        )
        for number, file in enumerate(files, start=1)
    ]
    _held.update(zip(keys, attachments, strict=False))
    return attachments
