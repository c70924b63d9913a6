"""Two real Syncthings that share a folder. They listen on 127.0.0.1 only, and know of no address but each other's."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from xml.etree import ElementTree

CONFIG = """<configuration version="36">
  <folder id="vault" path="{folder}" rescanIntervalS="1" fsWatcherEnabled="false">
    <device id="{me}"/><device id="{other}"/><minDiskFree unit="%">0</minDiskFree><maxConflicts>10</maxConflicts>
  </folder>
  <device id="{me}"><address>tcp://127.0.0.1:{my_port}</address></device>
  <device id="{other}"><address>tcp://127.0.0.1:{other_port}</address></device>
  <gui enabled="false"><address>127.0.0.1:0</address></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:{my_port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <startBrowser>false</startBrowser>
    <setLowPriority>false</setLowPriority>
    <reconnectionIntervalS>5</reconnectionIntervalS>
    <minHomeDiskFree unit="%">0</minHomeDiskFree>
  </options>
</configuration>
"""


@contextmanager
def syncing(one, other, scratch):
    homes = [scratch / "syncthing-one", scratch / "syncthing-other"]
    ids, ports = [_new_device(home) for home in homes], _free_ports()
    with ExitStack() as stack:
        for side, (home, folder) in enumerate(zip(homes, (one, other), strict=True)):
            (folder / ".stfolder").mkdir(parents=True, exist_ok=True)
            names = {"me": ids[side], "other": ids[1 - side], "my_port": ports[side], "other_port": ports[1 - side]}
            (home / "config.xml").write_text(CONFIG.format(folder=folder, **names))
            stack.enter_context(_running(home))
        yield


def _new_device(home):
    line = ["syncthing", "generate", f"--home={home}", "--no-default-folder", "--skip-port-probing"]
    subprocess.run(line, check=True, capture_output=True)
    return ElementTree.parse(home / "config.xml").find("device").get("id")


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return [each.getsockname()[1] for each in (one, other)]


@contextmanager
def _running(home):
    line = ["syncthing", "serve", f"--home={home}", "--no-browser", "--no-restart", "--no-upgrade"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}  # With no proxy.
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(line, env=environment, stdout=log, stderr=log, start_new_session=True) as process,
    ):
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # It runs as a monitor and a child.
