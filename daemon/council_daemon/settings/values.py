"""Values as people type them. Each reader returns one, or raises a ValueError that completes "Make it ..."."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from council_daemon.settings.vendors import NAME, VENDORS, split_model

YES_NO = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens."""

    input: float
    output: float
    cache_write: float | None = None
    cache_read: float | None = None


def read_text(typed: object) -> str:
    if not isinstance(typed, str) or re.search(r"[\x00-\x1f\x7f]", typed.strip()):
        raise ValueError("one value, on one line")
    return typed.strip()


def read_texts(typed: object) -> list[str]:
    return [read_text(item) for item in (typed if isinstance(typed, list) else [typed]) if not is_empty(item)]


def _number(text: str, least: float, expected: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not least <= number < math.inf:
        raise ValueError(expected)
    return number


def read_dollars(typed: object) -> float:
    amount = read_text(typed).lower().removeprefix("usd").removesuffix("usd").strip("$ ")
    return _number(amount, 0, "an amount of dollars, zero or more and with no comma, such as 5 or 7.50")


def read_seconds(typed: object) -> float:
    return _number(
        read_text(typed).lower().removesuffix("s"), 0.001, "a number of seconds above zero, such as 15 or 0.5"
    )


def read_delay(typed: object) -> float:
    return _number(read_text(typed).lower().removesuffix("s"), 0, "a number of seconds, such as 15 or 0.5")


def read_pause(typed: object) -> float:
    """Longer pauses are multiples of this one, so zero counts as a hundredth of a second."""
    return max(read_delay(typed), 0.01)


def read_count(typed: object) -> int:
    if not re.fullmatch(r"0*[1-9]\d{0,8}(\.0)?", text := read_text(typed)):
        raise ValueError("a whole number above zero, in digits only")
    return int(float(text))


def read_switch(typed: object) -> bool:
    if (word := read_text(typed).lower()) not in YES_NO:
        raise ValueError("true or false")
    return YES_NO[word]


def read_language(typed: object) -> str:
    from council_daemon.language.choosing import named  # It loads Babel, which most commands can do without.

    return named(read_text(typed))


def read_provider(typed: object) -> str:
    if not NAME.fullmatch(word := read_text(typed).lower()):
        raise ValueError(f"one of {', '.join(VENDORS)}, mixed or local, or the name of a server")
    return word


def read_model(typed: object) -> str:
    """In lower case, but for a model on one of the user's servers, where case can matter."""
    name = read_text(typed)
    vendor, model = split_model(name)
    if not model:
        raise ValueError("a model's name, such as claude-sonnet-5-6 or openai:gpt-6.2-sol")
    return name.lower() if model == name else f"{vendor}:{model.lower() if vendor in VENDORS else model}"


def read_models(typed: object) -> list[str]:
    return [read_model(name) for names in read_texts(typed) for name in names.split(",") if name.strip()]


def read_workspace(typed: object) -> str:
    if not re.fullmatch(r"[\w-]+", workspace := read_text(typed), re.ASCII):
        raise ValueError("a workspace's ID from the Claude Console, which starts with wrkspc_")
    return workspace


def read_url(typed: object) -> str:
    with suppress(ValueError):  # As for a port that is no number.
        address = urlsplit(url := read_text(typed))
        is_plain = address.hostname and address.port != 0 and not (address.username or address.query or " " in url)
        if address.scheme in ("http", "https") and is_plain:
            return url
    raise ValueError("an address such as http://localhost:11434/v1, with no password and no question mark")


def read_path(typed: object) -> Path:
    try:
        return Path(read_text(typed)).expanduser()
    except RuntimeError:
        raise ValueError("a folder such as ~/Notes") from None


def read_folder(typed: object) -> str:
    folder = read_text(typed).replace("\\", "/").removeprefix("./").removesuffix("/")
    if folder == "." or typed == "./":
        return "."
    for part in folder.split("/"):
        if not part or part.startswith("~") or part != part.strip(". ") or re.search(r'[][#^|*"<>:?`]|%%', part):
            raise ValueError(
                "a folder inside the vault, such as Council or Work/Council: not absolute, not hidden, "
                'without "..", and without any of # ^ [ ] | * " < > : ? ` %%'
            )
    return folder


def read_folders(typed: object) -> list[str]:
    return [folder.replace("\\", "/").removeprefix("./").strip("/") for folder in read_texts(typed)]


def read_prices(typed: object) -> dict[str, Price]:
    try:
        return {
            read_model(model): Price(
                **{plain_name(kind): read_dollars(cost) for kind, cost in price.items() if not is_empty(cost)}
            )
            for model, price in typed.items()  # type: ignore[attr-defined]
        }
    except (AttributeError, TypeError):
        raise ValueError("a price for each model, such as {my-model: {input: 3, output: 15}}") from None


def plain_name(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def is_empty(typed: object) -> bool:
    return isinstance(typed, str) and typed.strip().lower() in ("", "~", "null")
