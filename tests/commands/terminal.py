"""The command on a terminal of its own."""

import os
import pty
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest import mock

from council_daemon.commands.cli import main

COMMAND = [sys.executable, "-m", "council_daemon"]


class Terminal:
    def __init__(self, keyboard, exit_code, process=None):
        """`exit_code` is a function that waits for the command to end."""
        self.keyboard, self.exit_code, self.process, self.screen = keyboard, exit_code, process, b""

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


@contextmanager
def on_terminal(*arguments, **variables):
    keyboard, device = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    # Its own session, so that a hidden prompt cannot reach the terminal of whoever runs the tests.
    process = subprocess.Popen([*COMMAND, *arguments], env=os.environ | variables, start_new_session=True, **streams)
    try:
        yield Terminal(keyboard, lambda: process.wait(60), process)
    finally:
        process.kill()
        process.wait()
        os.close(device)
        os.close(keyboard)


@contextmanager
def on_terminal_in_a_thread(*arguments):
    """This spares importing the SDKs anew. But the command takes no signal, and a key that is typed is not hidden."""
    keyboard, device = pty.openpty()
    with (
        os.fdopen(device, encoding="utf-8", closefd=False) as typed,
        os.fdopen(device, "w", encoding="utf-8") as shown,
        mock.patch.multiple(sys, argv=["council-daemon", *arguments], stdin=typed, stdout=shown, stderr=shown),
        mock.patch("getpass.getpass", input),
        ThreadPoolExecutor(1) as thread,
    ):
        command = thread.submit(main)
        try:
            yield Terminal(keyboard, lambda: command.exception(60).code)
        finally:
            os.close(keyboard)  # This ends a command that still waits for an answer.
