"""What `steps.md` says, as it is read and as it is recorded."""

import datetime as dt

from council_daemon.protocol.records.material import Data, stored_as


class Todo(Data):
    """One of the user's steps, in the words and with the date that its line has now."""

    id: str
    action: str
    by: dt.date | None = None
    done: bool = False


class Decision(Data):
    """The user has ticked `I have decided`."""

    date: dt.date
    choice: str
    """In their own words, if they gave any."""


@stored_as("progress")
class Progress(Data):
    steps: tuple[Todo, ...] = ()
    decision: Decision | None = None
