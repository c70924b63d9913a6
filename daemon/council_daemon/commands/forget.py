"""`council-daemon forget`: take a session out of the members' memory."""

from contextlib import suppress

from council_daemon.commands.listing import read_status
from council_daemon.commands.naming import session_named, vault_of
from council_daemon.commands.options import JsonOption, SessionArgument, VaultOption
from council_daemon.commands.terminal import say, say_json
from council_daemon.faults import Fault
from council_daemon.vault.paths import Vault


def forget(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Remove a session from every member's memory.

    The session's own notes stay. It works just as well after you have deleted them.

    \b
    Example:
      council-daemon forget 2026-12-25_self-host-email
    """
    from council_daemon.vault import memory
    from council_daemon.vault.receipts import read_receipts

    opened = vault_of(session, vault)
    receipts = read_receipts(opened)
    received = (receipt.session for receipt in (receipts.rows if receipts else ()))
    id = session_named(session, {*opened.session_ids(), *received, *_remembered(opened)})
    changed = [opened.relative(path) for path in memory.forget(opened, id)]
    if as_json:
        say_json({"id": id, "removed_from": changed})
    elif changed:
        say("\n  ".join([f"Removed the entry on {id} from:", *changed]))
    else:
        say(f"No member has an entry on {id}.")
    status = read_status(opened, id)
    if status.status in ("running", "waiting", "paused") and status.phase != "done":
        say("It has not ended, so the members may yet write about it. Forget it again when it has.", error=True)


def _remembered(vault: Vault) -> set[str]:
    from council_daemon.obsidian import notes
    from council_daemon.vault import memory

    ids = set()
    for path in vault.members.glob("*/*.md"):
        with suppress(OSError, Fault):  # `memory.forget` names a note that cannot be read.
            sections = memory.sections(notes.read_text(path, limit=path.stat().st_size))
            ids |= {id for section in sections if (id := section.session(vault))}
    return ids
