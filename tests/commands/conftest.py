import io
import json
import sys
from dataclasses import dataclass

import pytest

from council_daemon.commands.cli import main
from tests.trials import SMALL


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(desk, monkeypatch, capsys, tmp_path):
    """Run a command in this process, from inside the desk's vault."""
    monkeypatch.chdir(desk.root)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["council-daemon", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Result(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def with_sums(desk, script, played_once):
    """A small decided session that has a worksheet."""
    script.on("audit", numbers_matter=True)
    return played_once(lambda: [desk.decide(**SMALL)])[0]
