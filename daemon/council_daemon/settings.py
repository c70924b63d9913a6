"""The settings: one optional YAML file, each overridden by COUNCIL_<NAME> in the environment.

Every command loads these, so they are a plain dataclass: importing pydantic would double the time `list` takes.
No message here repeats a value, because people paste keys and tokens into the wrong place.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

import platformdirs
import yaml

from council_daemon import files
from council_daemon.faults import Fault

_APP = "council-daemon"
_PREFIX = "COUNCIL_"
_KEY_REMEDY = "Remove it. The key goes in ANTHROPIC_API_KEY, or alone in the file {}."


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens."""

    input: float
    output: float
    cache_write: float | None = None
    cache_read: float | None = None


# A reader turns what was typed into a value, or raises a ValueError that completes the sentence "It must be ...".


def _text(typed: object) -> str:
    if not isinstance(typed, str) or re.search(r"[\x00-\x1f\x7f]", typed.strip()):
        raise ValueError("one value, on one line")
    return typed.strip()


def _texts(typed: object) -> list[str]:
    return [_text(item) for item in (typed if isinstance(typed, list) else [typed]) if not _is_empty(item)]


def _number(text: str, least: float, expected: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not least <= number < math.inf:
        raise ValueError(expected)
    return number


def _dollars(typed: object) -> float:
    amount = _text(typed).lower().removeprefix("usd").removesuffix("usd").strip("$ ")
    return _number(amount, 0, "an amount of dollars, zero or more and with no comma, such as 5 or 7.50")


def _seconds(typed: object) -> float:
    return _number(_text(typed).lower().removesuffix("s"), 0.001, "a number of seconds above zero, such as 15 or 0.5")


def _delay(typed: object) -> float:
    return _number(_text(typed).lower().removesuffix("s"), 0, "a number of seconds, such as 15 or 0.5")


def _count(typed: object) -> int:
    if not re.fullmatch(r"0*[1-9]\d{0,8}(\.0)?", text := _text(typed)):
        raise ValueError("a whole number above zero, in digits only")
    return int(float(text))


def _switch(typed: object) -> bool:
    word = _text(typed).lower()
    if word not in ("true", "yes", "y", "on", "1", "false", "no", "n", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "y", "on", "1")


def _provider(typed: object) -> str:
    if (word := _text(typed).lower()) not in ("claude", "local"):
        raise ValueError("claude or local")
    return word


def _model(typed: object) -> str:
    return _text(typed).lower()


def _url(typed: object) -> str:
    if not re.fullmatch(r"https?://[^\s/]\S*", url := _text(typed), re.IGNORECASE):
        raise ValueError("an address such as http://localhost:11434/v1")
    return url


def _path(typed: object) -> Path:
    try:
        return Path(_text(typed)).expanduser()
    except RuntimeError:
        raise ValueError("a folder such as ~/Notes") from None


def _folder(typed: object) -> str:
    folder = _text(typed).replace("\\", "/").removeprefix("./").removesuffix("/")
    if folder == "." or typed == "./":
        return "."
    for part in folder.split("/"):
        if not part or part.startswith("~") or part != part.strip(". ") or re.search(r'[][#^|*"<>:?`]|%%', part):
            raise ValueError(
                "a folder inside the vault, such as Council or Work/Council: not absolute, not hidden, "
                'without "..", and without any of # ^ [ ] | * " < > : ? ` %%'
            )
    return folder


def _folders(typed: object) -> list[str]:
    return [folder.replace("\\", "/").removeprefix("./").strip("/") for folder in _texts(typed)]


def _prices(typed: object) -> dict[str, Price]:
    try:
        return {
            _model(model): Price(**{_name(kind): _dollars(cost) for kind, cost in price.items() if not _is_empty(cost)})
            for model, price in typed.items()  # type: ignore[attr-defined]
        }
    except (AttributeError, TypeError):
        raise ValueError("a price for each model, such as {my-model: {input: 3, output: 15}}") from None


def _about(read: Callable[[Any], object], description: str) -> dict[str, Any]:
    return {"read": read, "description": description}


@dataclass(frozen=True, kw_only=True)
class Settings:
    vault: Path | None = field(default=None, metadata=_about(_path, "The vault to use when a command names none."))
    folder: str = field(
        default="Council", metadata=_about(_folder, "The council's folder in the vault. `.` is the vault's root.")
    )
    exclude: list[str] = field(
        default_factory=list, metadata=_about(_folders, "Folders of the vault whose notes are never sent to a model.")
    )
    provider: Literal["claude", "local"] = field(
        default="claude", metadata=_about(_provider, "`claude` or `local`, for requests that do not say.")
    )
    moderator_model: str = field(
        default="claude-sonnet-5-6", metadata=_about(_model, "The model that interviews you and writes the brief.")
    )
    researcher_model: str = field(
        default="claude-sonnet-5-6", metadata=_about(_model, "The model that plans the research and searches the web.")
    )
    member_model: str = field(
        default="claude-sonnet-5-6", metadata=_about(_model, "The members' model for round 1, the ballot and memory.")
    )
    debate_model: str = field(default="claude-opus-5-6", metadata=_about(_model, "The members' model from round 2 on."))
    scribe_model: str = field(default="claude-haiku-5-5", metadata=_about(_model, "The model that writes the digests."))
    synthesizer_model: str = field(
        default="claude-opus-5-6", metadata=_about(_model, "The model that explains the outcome.")
    )
    prices: dict[str, Price] = field(
        default_factory=dict,
        metadata=_about(
            _prices, "Dollars per million tokens, by model. Adds to the built-in prices, or corrects them."
        ),
    )
    local_url: str | None = field(
        default=None,
        repr=False,
        metadata=_about(_url, "Your OpenAI-compatible server. Without it, `local` means the embedded model."),
    )
    local_model: str | None = field(
        default=None, metadata=_about(_text, "The model for local sessions, on your server or embedded.")
    )
    local_context: int = field(default=8192, metadata=_about(_count, "The local model's context window, in tokens."))
    local_vision: bool = field(default=False, metadata=_about(_switch, "Whether the local model can read images."))
    budget: float = field(
        default=10, metadata=_about(_dollars, "Dollars for a session whose request names none. At most `session_cap`.")
    )
    session_cap: float = field(
        default=25, metadata=_about(_dollars, "The most dollars one session may spend. No note can raise it.")
    )
    monthly_cap: float = field(
        default=50, metadata=_about(_dollars, "The most dollars all sessions may spend in a calendar month.")
    )
    sessions_per_hour: int = field(default=30, metadata=_about(_count, "The most sessions that may start in an hour."))
    parallel_calls: int = field(default=20, metadata=_about(_count, "The most model calls in flight at once."))
    quiet_seconds: float = field(
        default=15, metadata=_about(_delay, "How long a request with no Send box must stay unchanged to be picked up.")
    )
    rescan_seconds: float = field(
        default=300, metadata=_about(_seconds, "How often the whole vault is checked for changes that raised no event.")
    )
    retry_seconds: float = field(
        default=1, metadata=_about(_delay, "The first pause after a failure. Every longer pause grows from it.")
    )
    stall_seconds: float = field(
        default=120, metadata=_about(_seconds, "How long a model's reply may fall silent before it is tried again.")
    )
    polling: bool = field(
        default=False, metadata=_about(_switch, "Look for changes every few seconds, instead of waiting for events.")
    )
    auto_promote: bool = field(
        default=False,
        metadata=_about(_switch, "Let the daily sweep promote outcomes to decisions, not just list them."),
    )
    notify: list[str] = field(
        default_factory=list,
        repr=False,
        metadata=_about(_texts, "Apprise URLs that get alerts. Needs the `notify` extra."),
    )


_READERS = {setting.name: setting.metadata["read"] for setting in fields(Settings)}


def settings_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.yaml"


def key_file() -> Path:
    return settings_file().with_name("api-key")


def state_dir() -> Path:
    return platformdirs.user_state_path(_APP, appauthor=False)


def cache_dir() -> Path:
    return platformdirs.user_cache_path(_APP, appauthor=False)


def load_settings(**overrides: Any) -> Settings:
    """The file, then the environment, then `overrides`. An override of None is left out; one of text is checked."""
    values = dict(_checked(_file_entries()))
    if "vault" in values and not values["vault"].is_absolute():
        raise Fault(f"The setting vault in {settings_file()} is a relative path.", "Write it in full, or from ~.")
    values.update(_checked(_environment_entries()))
    for name, value in overrides.items():
        if isinstance(value, str):
            values.update(_checked([(name, value, "on the command line")]))
        elif value is not None:
            values[name] = value
    settings = Settings(**values)
    return replace(settings, budget=min(settings.budget, settings.session_cap))


def load_key() -> str | None:
    """The Claude key as it is now, so that one stored while the daemon waits needs no restart."""
    if key := os.environ.get("ANTHROPIC_API_KEY", "").strip():
        return _bare_key(key, "ANTHROPIC_API_KEY")
    key = _read(key_file()).strip()
    return _bare_key(key, str(key_file())) if key else None


def store_key(key: str) -> None:
    key = _bare_key(key.strip(), "What you entered")
    files.make_folder(key_file().parent, mode=0o700)
    files.replace(key_file(), f"{key}\n", within=key_file().parent, mode=0o600)
    key_file().chmod(0o600)  # The same key may have been there already, readable by all.


def _bare_key(text: str, where: str) -> str:
    """Anything else would fail as an HTTP header, in an error that quotes it."""
    key = text.removeprefix("export ").removeprefix("ANTHROPIC_API_KEY=").strip("\"'")
    if not re.fullmatch(r"[!-~]+", key):
        raise Fault(f"{where} does not look like an API key.", "Give the key alone, on one line and with no spaces.")
    return key


_Entry = tuple[str, Any, str]
"""A name as typed, its value as typed, and where they were found."""


def _file_entries() -> Iterator[_Entry]:
    path = settings_file()
    if not path.exists() and path.with_suffix(".yml").exists():
        raise Fault(f"{path.with_suffix('.yml')} is not read.", f"Rename it to {path.name}.")
    for name, typed in _yaml(_read(path), str(path), dict).items():
        yield name, typed, f"in {path}"


def _environment_entries() -> Iterator[_Entry]:
    for variable, text in os.environ.items():
        if variable.upper().startswith(_PREFIX):
            name, typed = variable[len(_PREFIX) :], text.strip()
            if _name(name) in ("exclude", "notify", "prices") and typed.startswith(("[", "{")):
                yield name, _yaml(typed, variable, object), "in the environment"
            else:
                yield name, typed, "in the environment"


def _checked(entries: Iterable[_Entry]) -> Iterator[tuple[str, Any]]:
    for typed_name, typed, where in entries:
        name = _name(typed_name)
        if "sk-ant-" in f"{typed_name} {typed}" or (name.endswith("key") and not _is_empty(typed)):
            raise Fault(f"There is a key among the settings {where}.", _KEY_REMEDY.format(key_file()))
        if name not in _READERS:
            raise _unknown(name, where)
        if not _is_empty(typed):
            try:
                yield name, _READERS[name](typed.strip() if isinstance(typed, str) else typed)
            except ValueError as error:
                raise Fault(
                    f"The setting {_spelled(name, where)} {where} cannot be read.", f"Make it {error}."
                ) from None


def _unknown(name: str, where: str) -> Fault:
    from difflib import get_close_matches

    nearest = _spelled(get_close_matches(name[:40], _READERS, n=1, cutoff=0)[0], where)
    shown = _spelled(name, where) if re.fullmatch(r"[a-z_]{1,30}\d?", name) else "A name"
    return Fault(f"{shown} {where} is not a setting.", f"Remove it, or correct it: the nearest is {nearest}.")


def _spelled(name: str, where: str) -> str:
    return _PREFIX + name.upper() if where == "in the environment" else name


def _name(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def _is_empty(typed: object) -> bool:
    return isinstance(typed, str) and typed.strip().lower() in ("", "~", "null")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise Fault(f"{path} is not saved as UTF-8.", "Save it again with the UTF-8 encoding.") from None
    except OSError as error:
        raise Fault(f"{path} cannot be opened: {error.strerror}.", "Make it a file that you may read.") from None


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, and refuses a repeated name: YAML would let a second cap replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := _name(str(key.value))) in seen:
                raise yaml.MarkedYAMLError(problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def _yaml(text: str, where: str, shape: type) -> Any:
    remedy = "Write each setting once, as name: value. Indent with spaces, and put single quotes around odd values."
    try:
        document = yaml.load(text, _Loader) or {}
    except (yaml.YAMLError, RecursionError) as error:  # Its own message would quote the line.
        mark = getattr(error, "problem_mark", None)
        raise Fault(f"{where} cannot be read{f', near line {mark.line + 1}' if mark else ''}.", remedy) from None
    if not isinstance(document, shape):
        raise Fault(f"{where} is not a list of names and values.", remedy)
    return document
