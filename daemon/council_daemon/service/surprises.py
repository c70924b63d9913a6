"""An error that nobody foresaw stops one request or session, and reaches a note like any other fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from council_daemon.faults import Fault, surprise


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
        raise surprise(error) from error
