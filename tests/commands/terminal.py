"""The command as a process on a terminal of its own."""

import os
import pty
import select
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "council_daemon"]


class Terminal:
    def __init__(self, keyboard, process):
        self.keyboard, self.process, self.screen = keyboard, process, b""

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
        yield Terminal(keyboard, process)
    finally:
        process.kill()
        process.wait()
        os.close(device)
        os.close(keyboard)
