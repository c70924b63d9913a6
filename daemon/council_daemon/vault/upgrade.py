"""Older vault formats. Their records are brought up to date as they are read, so nothing else knows of them.

The files stay as their release wrote them.
"""

from collections.abc import Mapping
from dataclasses import replace

from council_daemon.protocol.records.material import Request
from council_daemon.protocol.records.rulings import Record


def up_to_date(records: Mapping[str, Record]) -> Mapping[str, Record]:
    """A session's records, as today's protocol reads them."""
    first = records.get("request")
    if not (first and isinstance(first.data, Request)) or first.data.format >= 2:
        return records
    request = first.data  # Format 1 had no Auditor, and recorded only the provider.
    vendors = () if request.provider == "local" else (request.provider,)
    return {**records, "request": replace(first, data=request.model_copy(update={"audit": False, "vendors": vendors}))}
