"""The table of vendors, and how a model's name says whose it is."""

import os
import re
from dataclasses import dataclass

CLAUDE, CHATGPT, LOCAL, MIXED = "claude", "chatgpt", "local", "mixed"

NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
"""What a vendor or a server can be called."""


@dataclass(frozen=True, kw_only=True)
class Vendor:
    """Someone who serves models: a company, or one of the user's `servers`."""

    name: str
    title: str
    url: str
    url_variable: str = ""
    """The environment variable that overrides `url`."""
    site: str = "the server"
    """Where its keys, credit and limits are managed."""
    key_starts: tuple[str, ...] = ()
    """How its keys begin, where that tells them from other vendors'."""
    usual_model: str = ""
    strong_model: str = ""
    """For the debate, the synthesis and the audit."""
    cheap_model: str = ""
    """For the Scribe."""
    able_model: str = ""
    """The one model that has `web` and `images`, where the others do not."""
    web: bool = False
    pdfs: bool = False
    """Whether it takes a PDF as a file."""
    images: bool = False
    context: int = 0
    """The context of a server's models, in tokens. For a company's models it comes with their prices."""
    parallel_calls: int = 0
    """A server's own limit, in place of the setting of that name."""

    @property
    def address(self) -> str:
        return os.environ.get(self.url_variable, "").strip() or self.url

    def is_able(self, model: str) -> bool:
        return self.able_model in ("", split_model(model)[1])

    @property
    def is_server(self) -> bool:
        return self.name not in VENDORS


_TABLE = (
    Vendor(
        name=CLAUDE,
        title="Claude",
        url="https://api.anthropic.com",
        url_variable="ANTHROPIC_BASE_URL",
        site="platform.claude.com",
        key_starts=("sk-ant-",),
        usual_model="claude-sonnet-5-6",
        strong_model="claude-opus-5-6",
        cheap_model="claude-haiku-5-5",
        web=True,
        pdfs=True,
        images=True,
    ),
    Vendor(
        name="openai",
        title="OpenAI",
        url="https://api.openai.com/v1",
        url_variable="OPENAI_BASE_URL",
        site="platform.openai.com",
        key_starts=("sk-proj-", "sk-svcacct-"),
        usual_model="gpt-6.2-sol",
        strong_model="gpt-6.3-astra",
        cheap_model="gpt-6-luna",
        web=True,
        pdfs=True,
        images=True,
    ),
    Vendor(
        name=CHATGPT,
        title="ChatGPT",
        url="https://api.openai.com/v1",
        url_variable="CHATGPT_BASE_URL",
        site="chatgpt.com/settings/usage",
        usual_model="gpt-6.2-sol",
        web=True,
        pdfs=True,
        images=True,
    ),
    Vendor(
        name="google",
        title="Google",
        url="https://generativelanguage.googleapis.com",
        url_variable="GOOGLE_GEMINI_BASE_URL",
        site="aistudio.google.com",
        key_starts=("AIza", "AQ."),
        usual_model="gemini-4-neon",
        strong_model="gemini-4-argon",
        cheap_model="gemini-4-hydrogen",
        web=True,
        pdfs=True,
        images=True,
    ),
    Vendor(
        name="openrouter",
        title="OpenRouter",
        url="https://openrouter.ai/api/v1",
        url_variable="OPENROUTER_BASE_URL",
        site="openrouter.ai",
        key_starts=("sk-or-",),
        usual_model="openai/gpt-6.1-sol",
        strong_model="openai/gpt-6.3-astra",
        cheap_model="openai/gpt-6-luna",
        web=True,
        pdfs=True,
        images=True,
    ),
    Vendor(
        name="xai",
        title="xAI",
        url="https://api.x.ai/v1",
        url_variable="XAI_BASE_URL",
        site="console.x.ai",
        key_starts=("xai-",),
        usual_model="grok-4.7",
        web=True,
        images=True,
    ),
    Vendor(
        name="mistral",
        title="Mistral",
        url="https://api.mistral.ai/v1",
        url_variable="MISTRAL_BASE_URL",
        site="console.mistral.ai",
        usual_model="mistral-medium-latest",
        cheap_model="mistral-small-latest",
        images=True,
    ),
    Vendor(
        name="deepseek",
        title="DeepSeek",
        url="https://api.deepseek.com",
        url_variable="DEEPSEEK_BASE_URL",
        site="platform.deepseek.com",
        usual_model="deepseek-v4-pro",
        cheap_model="deepseek-flash",
        able_model="deepseek-flash",
        web=True,
        images=True,
    ),
)
VENDORS = {vendor.name: vendor for vendor in _TABLE}

RESERVED = (*VENDORS, LOCAL, MIXED, "anthropic", "gemini", "council")
"""No server may have one of these names: it would be sent a key that is meant for someone else."""


def split_model(name: str) -> tuple[str, str]:
    """The vendor and its own name for the model. A name without `vendor:` is Claude's."""
    vendor, colon, model = name.partition(":")
    if colon and NAME.fullmatch(vendor.lower()) and not vendor.lower().startswith("claude-"):
        return vendor.lower(), model.strip()
    return CLAUDE, name


def vendor_of(name: str) -> str:
    return split_model(name)[0]


def model_name(vendor: str, model: str) -> str:
    """The name by which calls, bills and notes know a model."""
    return model if vendor == CLAUDE else f"{vendor}:{model}"


def title_of(vendor: str) -> str:
    """What a sentence calls a vendor. A server goes by the name that the user gave it."""
    return VENDORS[vendor].title if vendor in VENDORS else vendor
