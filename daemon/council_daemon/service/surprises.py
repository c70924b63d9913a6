"""An error that nobody foresaw stops one request or session, and reaches a note like any other fault."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon.faults import Fault

log = logging.getLogger(__name__)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except OSError as error:
        raise Fault(
            f"A file could not be read: {error.strerror}.", "Check the vault's drive and permissions."
        ) from error
    except Exception as error:
        # An exception's own message may quote a note, so only its type and place are logged.
        log.error("Unexpected %s:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        remedy = "Nothing is lost, and it will be tried again. Please report this, with the daemon's log."
        raise Fault(f"The daemon hit an unexpected {type(error).__name__}.", remedy) from error
