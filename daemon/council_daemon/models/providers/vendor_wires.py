"""What differs between vendors on the wire: which API each speaks, and what it must and must not be sent.

This module imports pydantic-ai, which takes seconds, so it is itself imported only when a vendor is first called.
"""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import httpx2
import openai
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.native_tools import AbstractNativeTool, WebSearchTool
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, OpenAIModelProfile
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from council_daemon.models.call import Prompt
from council_daemon.models.providers.vendor_request import SEARCHES
from council_daemon.settings.vendors import Vendor

_NO_KEY = "set-on-each-request"  # Given any key, a client looks for no credential of its own.

logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG=debug would log every prompt.


@dataclass(frozen=True)
class Options:
    """How one prompt is to be sent."""

    settings: dict[str, Any]
    tools: list[AbstractNativeTool] = field(default_factory=list)


class Wire:
    """OpenAI's chat API, as the user's own servers speak it. Each vendor's wire says how it departs from that."""

    key_header, key_prefix = "authorization", "Bearer "
    listing = "models"
    """The path, below the vendor's address, that names its models."""

    def __init__(self, vendor: Vendor, http: httpx2.AsyncClient) -> None:
        self._vendor, self.http = vendor, http

    @cached_property
    def client(self) -> openai.AsyncOpenAI:
        client = openai.AsyncOpenAI(
            base_url=self._vendor.address,
            api_key=_NO_KEY,
            max_retries=0,
            timeout=self.http.timeout,
            http_client=self.http,
        )
        _ = client.responses, client.chat.completions  # Each imports a good deal on first use.
        return client

    def model(self, name: str) -> Model:
        profile = OpenAIModelProfile(
            supports_json_schema_output=True,
            json_schema_transformer=_AsItIs if self._vendor.is_server else OpenAIJsonSchemaTransformer,
            openai_chat_supports_max_completion_tokens=False,  # Ollama ignores it, and Mistral refuses it.
            openai_chat_streaming_requires_finish_reason=True,  # Or a stream that is cut would pass for whole.
        )
        return OpenAIChatModel(name, provider=self._provider(profile))

    def options(self, prompt: Prompt, model: Model) -> Options:
        return Options({})

    def _provider(self, profile: OpenAIModelProfile) -> OpenAICompatibleProvider:
        return OpenAICompatibleProvider(self._vendor.name, openai_client=self.client, profile=lambda name: profile)


class _AsItIs(OpenAIJsonSchemaTransformer):
    """A server's grammar can hold a text to its length, which OpenAI's strict form would only describe."""

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        return schema | {"additionalProperties": False} if "properties" in schema else schema


class _MistralWire(Wire):
    def options(self, prompt: Prompt, model: Model) -> Options:
        # It refuses fields that it does not know, and reports its usage unasked.
        return Options({"extra_body": {"stream_options": openai.omit}})


class _OpenRouterWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        provider = OpenRouterProvider(openai_client=self.client)
        changes = OpenAIModelProfile(
            supports_json_schema_output=True,
            openai_chat_supports_max_completion_tokens=False,
            openai_chat_streaming_requires_finish_reason=True,
        )
        return OpenRouterModel(name, provider=provider, profile=changes)

    def options(self, prompt: Prompt, model: Model) -> Options:
        # Only hosts that enforce the schema, and that neither keep the prompt nor train on it.
        hosts = {"require_parameters": True, "data_collection": "deny"}
        settings = {"thinking": prompt.effort, "openrouter_provider": hosts, "openrouter_usage": {"include": True}}
        return Options(settings, [WebSearchTool(max_uses=SEARCHES)] if prompt.web else [])


class _OpenAIWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.providers.openai import OpenAIProvider

        return OpenAIResponsesModel(name, provider=OpenAIProvider(openai_client=self.client))

    def options(self, prompt: Prompt, model: Model) -> Options:
        settings: dict[str, Any] = {"thinking": prompt.effort, "openai_store": False}
        if model.profile.get("openai_supports_prompt_cache_breakpoints") and not prompt.web:
            # Left to itself it charges for caching each whole prompt, which no other call would read.
            settings["openai_prompt_cache_options"] = {"mode": "explicit"}
        if prompt.web:
            settings |= {"openai_include_web_search_sources": True, "extra_body": {"max_tool_calls": SEARCHES}}
        return Options(settings, [WebSearchTool()] if prompt.web else [])


class _XaiWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.profiles.grok import grok_model_profile

        profile = OpenAIModelProfile(
            supports_json_schema_output=True,
            json_schema_transformer=OpenAIJsonSchemaTransformer,
            supports_thinking=(grok_model_profile(name) or {}).get("supports_thinking", False),
        )
        return OpenAIResponsesModel(name, provider=self._provider(profile))

    def options(self, prompt: Prompt, model: Model) -> Options:
        search = [{"type": "web_search"}] if prompt.web else []  # Bare: the library would add OpenAI's own options.
        return Options({"thinking": prompt.effort, "openai_store": False, "openai_native_tools": search})


class _DeepSeekWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.models.deepseek import DeepSeekResponsesModel
        from pydantic_ai.providers.deepseek import DeepSeekProvider

        # Its chat API refuses a schema.
        return DeepSeekResponsesModel(name, provider=DeepSeekProvider(openai_client=self.client))

    def options(self, prompt: Prompt, model: Model) -> Options:
        return Options({"thinking": prompt.effort, "openai_store": False})


class _GeminiWire(Wire):
    key_header, key_prefix = "x-goog-api-key", ""
    listing = "v1beta/models?pageSize=1000"

    def model(self, name: str) -> Model:
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        once, url = HttpRetryOptions(attempts=1), self._vendor.address
        provider = GoogleProvider(api_key=_NO_KEY, base_url=url, http_client=self.http, retry_options=once)
        return GoogleModel(name, provider=provider)

    def options(self, prompt: Prompt, model: Model) -> Options:
        return Options({"thinking": prompt.effort}, [WebSearchTool()] if prompt.web else [])


_WIRES = {
    "openai": _OpenAIWire,
    "google": _GeminiWire,
    "openrouter": _OpenRouterWire,
    "xai": _XaiWire,
    "mistral": _MistralWire,
    "deepseek": _DeepSeekWire,
}


def wire_for(vendor: Vendor, http: httpx2.AsyncClient) -> Wire:
    return _WIRES.get(vendor.name, Wire)(vendor, http)
