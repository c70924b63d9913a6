"""A stand-in for `launchctl` and `schtasks`, by the name that it is run under. It really starts the program.

It knows the commands that we use, and the habits that their manuals and users report.
"""

import json
import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(sys.argv[0]).parent
LOADED, DISABLED, RELEASING = HERE / "loaded", HERE / "disabled", HERE / "releasing"


def start(command):
    """As the system does: with none of the shell's variables."""
    kept = {name: os.environ[name] for name in ("HOME", "PYTHONPATH") if name in os.environ}
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    (HERE / "pid").write_text(str(subprocess.Popen(command, env=kept, cwd="/", **quiet).pid))


def launchctl(verb, target, file=None):
    if verb == "bootstrap":
        if LOADED.exists() or RELEASING.exists():
            RELEASING.unlink(missing_ok=True)
            sys.exit("Bootstrap failed: 5: Input/output error")
        LOADED.touch()
        start(plistlib.loads(Path(file).read_bytes())["ProgramArguments"])
    elif verb == "bootout":
        LOADED.rename(RELEASING)
    elif verb == "print" and target.count("/") == 2 and not LOADED.exists():
        sys.exit(113)


def schtasks(verb, *arguments):
    if verb == "/create":
        LOADED.write_bytes(Path(arguments[arguments.index("/xml") + 1]).read_bytes())
        DISABLED.unlink(missing_ok=True)
    elif verb != "/?" and not LOADED.exists():
        sys.exit("FEHLER: Das System kann die angegebene Datei nicht finden.")
    elif verb == "/run":
        start([sys.executable, *task_arguments(ElementTree.parse(LOADED).findtext(".//{*}Arguments"))])
    elif verb == "/change":
        DISABLED.touch()
    elif verb == "/query":
        print(f"<Enabled>{json.dumps(not DISABLED.exists())}</Enabled>")
    elif verb == "/delete":
        LOADED.unlink()


def task_arguments(line):
    """Expand what Task Scheduler would, and split the line as a Windows program does."""
    words = re.findall(r'(?:\\\\|\\"|"(?:\\.|[^"])*"|\S)+', re.sub(r"%\w+%|\$\(Arg\d+\)", "expanded", line))
    return [re.sub(r'(\\*)"', lambda end: end[1][: len(end[1]) // 2] + '"' * (len(end[1]) % 2), word) for word in words]


if __name__ == "__main__":
    {"launchctl": launchctl, "schtasks": schtasks}[Path(sys.argv[0]).name](*sys.argv[1:])
