"""`council-daemon forget`: take a session out of the members' memory."""

import council_daemon
from council_daemon.commands.options import JsonOption, SessionArgument, VaultOption
from council_daemon.commands.terminal import say, say_json


def forget(session: SessionArgument, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Remove a session, and those that followed it, from every member's memory.

    The session's own notes stay. It works just as well after you have deleted them.

    \b
    Example:
      council-daemon forget 2026-12-25_self-host-email
    """
    forgotten = council_daemon.forget(vault, session)
    if as_json:
        say_json({"id": forgotten.id, "removed_from": forgotten.removed_from})
    elif forgotten.removed_from:
        say("\n  ".join([f"Removed the entry on {forgotten.id} from:", *forgotten.removed_from]))
    else:
        say(f"No member has an entry on {forgotten.id}.")
