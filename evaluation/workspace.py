"""The evaluation's own folder. It holds every vault, reply and score, and a ledger apart from the user's."""

import datetime as dt
import hashlib
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from council_daemon import Fault, Settings, files
from council_daemon.api.vaults import vault_around
from council_daemon.host.lock import AlreadyServed, serve_alone
from council_daemon.models.spend.ledger import Ledger
from council_daemon.protocol.records.material import DepthName
from council_daemon.settings.places import state_dir
from evaluation.cases import Answer, Arm, Case

_ANOTHER_FOLDER = "Name a new folder with OUT."
_ANSWERS = TypeAdapter(dict[Arm, Answer])
_Saved = TypeVar("_Saved")


class Setup(BaseModel, frozen=True):
    """What must stay the same for answers to be comparable. The budget and the number of questions may change."""

    seed: int
    depth: DepthName
    source: str
    models: tuple[str, ...]
    strongest: str


class OutOfMoney(Fault):
    def __init__(self) -> None:
        super().__init__("What is left of the budget is too little to go on.", "Run it again with a higher BUDGET.")


@dataclass(frozen=True)
class Workspace:
    folder: Path
    setup: Setup
    settings: Settings
    budget: float
    """Dollars for all the runs in this folder together."""

    def refuse_unusable(self) -> None:
        """Raise Fault if the folder is the user's, or another evaluation's. This writes nothing."""
        vault = self.settings.vault
        if vault_around(self.folder) or (vault and self.folder.is_relative_to(vault.expanduser().resolve())):
            raise Fault(f"{self.folder} is inside a vault.", "Name a folder outside it with OUT.")
        if (saved := self.read(self.folder / "setup.json", TypeAdapter(Setup))) is None:
            if self.folder.exists() and (self.folder.is_file() or any(self.folder.iterdir())):
                raise Fault(f"{self.folder} holds something other than an evaluation.", _ANOTHER_FOLDER)
        elif changed := [name for name, value in saved if value != getattr(self.setup, name)]:
            cause = f"The evaluation in {self.folder} differs from this one in: {', '.join(changed)}."
            raise Fault(cause, f"Match its setup.json to resume it. {_ANOTHER_FOLDER}")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Take the folder, and have the engine keep its state there for the rest of this process."""
        os.environ["XDG_STATE_HOME"] = str(self.folder / "state")
        if not state_dir().is_relative_to(self.folder):
            raise Fault("On this system the evaluation would share your ledger.", "Run it on Linux, macOS or WSL.")
        self.write(self.folder / "setup.json", self.setup.model_dump_json(indent=2))
        try:
            with serve_alone(self.folder):
                yield
        except AlreadyServed:
            raise Fault(f"An evaluation is already running in {self.folder}.", "Let it end, or stop it.") from None

    def ledger(self) -> Ledger:
        return Ledger(self.folder / "state" / state_dir().name / "ledger.sqlite", dt.date.today)

    @property
    def spent(self) -> float:
        with closing(self.ledger()) as ledger:
            return ledger.total()

    def capped(self) -> Settings:
        """Settings under which the engine's own caps hold every call to what is left of the budget."""
        with closing(self.ledger()) as ledger:
            left = max(0.0, self.budget - ledger.total())
            return replace(self.settings, budget=left, session_cap=self.budget, monthly_cap=ledger.month() + left)

    def folder_of(self, case: Case) -> Path:
        """The name holds a hash of the note, so that no reply is ever scored against a question that it did not see."""
        return self.folder / "cases" / f"{case.id}-{hashlib.sha256(case.note.encode()).hexdigest()[:6]}"

    def answers(self, case: Case) -> dict[Arm, Answer] | None:
        return self.read(self.folder_of(case) / "answers.json", _ANSWERS)

    def keep(self, case: Case, answers: dict[Arm, Answer]) -> None:
        self.write(self.folder_of(case) / "answers.json", _ANSWERS.dump_json(answers, indent=2).decode())

    def write(self, path: Path, text: str) -> None:
        files.make_folder(path.parent)
        files.replace(path, f"{text}\n", within=self.folder)

    @staticmethod
    def read(path: Path, shape: TypeAdapter[_Saved]) -> _Saved | None:
        try:
            return shape.validate_json(path.read_bytes().removeprefix(BOM_UTF8)) if path.is_file() else None
        except ValidationError:
            raise Fault(f"{path} is damaged.", f"Restore it, or delete it. {_ANOTHER_FOLDER}") from None
