"""What launchd and Task Scheduler start: `council-daemon run`, with no terminal."""

import datetime as dt
import os
import signal
import sys
import threading
import time
import traceback

from council_daemon import files
from council_daemon.commands import cli
from council_daemon.host.autostart import job
from council_daemon.settings.places import log_file


def main() -> None:
    vault, variables = job.read_arguments(sys.argv[1:])
    os.environ.update(variables)
    sys.stdout = sys.stderr = files.open_log(log_file())
    print(f"{dt.datetime.now():%Y-%m-%d %H:%M:%S} Starting.")
    sys.argv[1:] = ["run", vault]
    with job.running():
        threading.Thread(target=_stop_when_asked, daemon=True).start()
        try:
            cli.main()
        except SystemExit as end:
            job.tell("failed" if end.code else "inactive")
            raise
        except Exception as error:  # Its message may quote a note.
            print(f"Unexpected {type(error).__name__}:", *traceback.format_tb(error.__traceback__), sep="\n")
            raise SystemExit(1) from None


def _stop_when_asked() -> None:
    while not job.is_asked_to_stop():
        time.sleep(1)
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    main()
