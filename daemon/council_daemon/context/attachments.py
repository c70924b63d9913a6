"""The PDFs and images that go with a call. While any call holds a file, the others are given the same copy."""

import threading
from collections.abc import Iterable
from weakref import WeakValueDictionary

from council_daemon.context.sources import load_attachment
from council_daemon.faults import Fault
from council_daemon.models.call import Attachment
from council_daemon.protocol.material import Source
from council_daemon.vault.paths import Vault

_held: WeakValueDictionary[tuple[Vault, str, str], Attachment] = WeakValueDictionary()
_loading = threading.Lock()


def attachments_of(vault: Vault, sources: Iterable[Source]) -> tuple[tuple[Attachment, ...], list[str]]:
    """The files, and a notice for each that can no longer be had."""
    attachments, lost = [], []
    for source in sources:
        if source.kind in ("pdf", "image") and not source.text and not source.problem:
            try:
                attachments.append(_shared(vault, source))
            except Fault as fault:
                lost.append(f"{fault.cause} The council went on without it. {fault.remedy}")
    return tuple(attachments), lost


def _shared(vault: Vault, source: Source) -> Attachment:
    key = (vault, source.name, source.sha256)
    with _loading:
        if (attachment := _held.get(key)) is None:
            content = load_attachment(vault, source)
            attachment = _held[key] = Attachment(source.name, source.media_type, content, source.pages)
    return attachment
