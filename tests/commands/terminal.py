"""The command on a terminal of its own."""

import os
import pty
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest import mock

from council_daemon.commands.cli import main

COMMAND = [sys.executable, "-m", "council_daemon"]


class Terminal:
    def __init__(self, keyboard, *, ctrl_c, exit_code):
        """Both are functions. `exit_code` waits for the command to end."""
        self.keyboard, self.ctrl_c, self.exit_code, self.screen = keyboard, ctrl_c, exit_code, b""

    def read_until(self, words):
        while words.encode() not in self.screen:
            assert select.select([self.keyboard], [], [], 120)[0], self.screen
            self.screen += os.read(self.keyboard, 4096)
        return self.screen.decode(errors="replace")

    def answer(self, question, keys):
        """Wait for the question, reply to it, and return what was shown since the last one."""
        shown, self.screen = self.read_until(question), b""
        self.type(f"{keys}\n")
        return shown

    def type(self, keys):
        os.write(self.keyboard, keys.encode())


def heed_ctrl_c():
    """A shell has its background jobs ignore it, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def on_terminal(*arguments, **variables):
    keyboard, device = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    # Its own session, so that a hidden prompt cannot reach the terminal of whoever runs the tests.
    options = {"env": os.environ | variables, "start_new_session": True, "preexec_fn": heed_ctrl_c}
    process = subprocess.Popen([*COMMAND, *arguments], **options, **streams)
    try:
        yield Terminal(keyboard, ctrl_c=lambda: process.send_signal(signal.SIGINT), exit_code=lambda: process.wait(60))
    finally:
        process.kill()
        process.wait()
        os.close(device)
        os.close(keyboard)


@contextmanager
def on_terminal_in_a_thread(*arguments):
    """This spares importing the SDKs anew. But Ctrl-C only calls the handler, and a typed key is not hidden."""
    (keyboard, device), handlers = pty.openpty(), {}
    argv = ["council-daemon", *map(str, arguments)]

    def ctrl_c():
        if handler := handlers.pop(signal.SIGINT, None):
            handler(signal.SIGINT, None)

    with (
        os.fdopen(device, encoding="utf-8", closefd=False) as typed,
        os.fdopen(device, "w", encoding="utf-8") as shown,
        mock.patch.multiple(sys, argv=argv, stdin=typed, stdout=shown, stderr=shown),
        mock.patch("getpass.getpass", input),
        mock.patch("signal.signal", handlers.__setitem__),
        ThreadPoolExecutor(1) as thread,
    ):
        command = thread.submit(main)
        try:
            yield Terminal(keyboard, ctrl_c=ctrl_c, exit_code=lambda: command.exception(60).code)
        finally:
            ctrl_c()
            os.close(keyboard)  # This ends a command that still waits for an answer.
