"""The one shape of an error that a person will read."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon.language import _

log = logging.getLogger(__name__)


class Fault(Exception):
    """What went wrong, and what to do about it. Both are whole sentences, and neither ever holds a key."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self._cause, self._remedy = cause, remedy

    @property
    def cause(self) -> str:
        """A constant, marked with `later`, is put into the reader's language only now."""
        return _(self._cause)

    @property
    def remedy(self) -> str:
        return _(self._remedy)

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class Waiting(Exception):
    """Not yet: a file is still in the cloud. It is no Fault, so code that goes on without a bad file lets it pass."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.fault = Postponed(cause, remedy)


class Postponed(Fault):
    """What a person is told of `Waiting`. Nothing is recorded, and the work is tried again."""


def cannot_open(error: OSError) -> Fault:
    """The fault for a file that is there, but that the system will not let the daemon read."""
    return Fault(_("It cannot be opened: %(strerror)s.", strerror=error.strerror), _("Let the daemon's user read it."))


def unexpected(error: Exception) -> Fault:
    """Log an error that nobody foresaw. Its own message may quote a note, so only its type and place are told."""
    kind = type(error).__name__
    log.error("Unexpected %s:\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
    return Fault(
        _("The daemon hit an unexpected %(kind)s.", kind=kind),
        _("Nothing is lost. Please report this, with the daemon's log."),
    )


@contextmanager
def not_waiting() -> Iterator[None]:
    """Where waiting ends: at the edge of a step, a command or a call of the public API."""
    try:
        yield
    except Waiting as waiting:
        raise waiting.fault from None


@contextmanager
def as_fault() -> Iterator[None]:
    """Raise any error in the block as a Fault, so that it stops one request or session and reaches a note."""
    try:
        with not_waiting():
            yield
    except Fault:
        raise
    except OSError as error:
        raise Fault(
            _("A file could not be read: %(strerror)s.", strerror=error.strerror),
            _("Check the vault's drive and permissions."),
        ) from error
    except Exception as error:
        raise unexpected(error) from error


def install_extra(name: str) -> str:
    """The remedy for a library that is missing. It names our own Python, where pip finds this program installed."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    command = f'{python} -m pip install "council-daemon[{name}]"'
    return _("Install the `%(name)s` extra with `%(command)s`, then restart.", name=name, command=command)
