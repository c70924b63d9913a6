"""What differs between vendors on the wire: which API each speaks, and what it must and must not be sent.

This module imports pydantic-ai, which takes seconds, so it is itself imported only when a vendor is first called.
"""

import json
import logging
import re
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, cast

import httpx2
import openai
from pydantic_ai.direct import model_request_stream
from pydantic_ai.exceptions import ModelAPIError, ModelRequestRejectedError
from pydantic_ai.messages import BinaryContent, CachePoint, ModelRequest, SystemPromptPart, UserContent, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.native_tools import AbstractNativeTool, WebSearchTool
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, OpenAIModelProfile
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from council_daemon.faults import install_extra
from council_daemon.language import _
from council_daemon.models.call import CallFailed, Prompt, ProviderDown, Transient, Unanswered
from council_daemon.models.providers.hosted import CHECK_SECONDS, texts
from council_daemon.settings import Settings
from council_daemon.settings.key import where_key_goes
from council_daemon.settings.vendors import CHATGPT, LOCAL, Vendor

_SEARCHES = 3
"""What a web call is allowed, at the vendors that take a limit."""
_NO_HOST = "data policy|requested parameters"
_NO_KEY = "set-on-each-request"  # Given any key, a client looks for no credential of its own.

logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG=debug would log every prompt.


class Wire:
    """OpenAI's chat API, as the user's own servers speak it. Each vendor's wire says how it departs from that."""

    key_header, key_prefix = "authorization", "Bearer "
    listing = "models"
    """The path, below the vendor's address, that names its models."""
    adapts_at = ""
    """The words of a refusal that this wire has another form of request for."""

    def __init__(self, vendor: Vendor, settings: Settings, http: httpx2.AsyncClient) -> None:
        self._vendor, self._settings, self.http = vendor, settings, http
        self._adapted: set[str] = set()
        """The models that have refused the usual request, and get this wire's other form of it."""
        self._model = lru_cache(lambda name, is_adapted: self.model(name))

    @property
    def silence(self) -> float:
        """The seconds for which a reply may say nothing. Unlike Claude, these APIs are silent while a model thinks."""
        return 3 * self._settings.stall_seconds

    def warm(self) -> None:
        self._model(self._vendor.usual_model or "any", False)

    def stream(self, prompt: Prompt, name: str, *, cache: bool) -> AbstractAsyncContextManager[StreamedResponse]:
        model, output = self._model(name, name in self._adapted), None
        if prompt.schema:
            task = prompt.schema["title"]  # Gemini is sent neither a name nor a title, so the description has it too.
            output = OutputObjectDefinition({"description": task} | prompt.schema, name=task, strict=True)
        return model_request_stream(
            model,
            [_message(prompt, cache=cache)],
            model_settings=cast(Any, {"max_tokens": prompt.max_tokens, **self.options(prompt, model)}),
            model_request_parameters=ModelRequestParameters(
                native_tools=self.web_tools() if prompt.web else [],
                output_mode="native" if output else "text",
                output_object=output,
            ),
            instrument=False,
        )

    @cached_property
    def client(self) -> openai.AsyncOpenAI:
        client = openai.AsyncOpenAI(
            base_url=self._vendor.address,
            api_key=_NO_KEY,
            max_retries=0,
            timeout=self.http.timeout,
            http_client=self.http,
        )
        _loaded = client.responses, client.chat.completions  # Each imports a good deal on first use.
        return client

    def model(self, name: str) -> Model:
        profile = OpenAIModelProfile(
            supports_json_schema_output=True,
            json_schema_transformer=_AsItIs if self._vendor.is_server else OpenAIJsonSchemaTransformer,
            openai_chat_supports_max_completion_tokens=False,  # Ollama ignores it, and Mistral refuses it.
        )
        return OpenAIChatModel(name, provider=self._provider(profile))

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        return {}

    def web_tools(self) -> list[AbstractNativeTool]:
        return [WebSearchTool()]

    def refusal(self, status: int, said: str, model: str, retry_after: float | None) -> Unanswered | None:
        """The failure, if this error means something else here than at other vendors."""
        return None

    def adapts_to(self, error: ModelAPIError, name: str) -> bool:
        """Whether the request was refused for something that its other form, used from now on, does without."""
        is_refused = self.adapts_at and isinstance(error, ModelRequestRejectedError)
        if is_refused and re.search(self.adapts_at, str(error.body), re.IGNORECASE):
            self._adapted.add(name)
            return True
        return False

    async def real_address(self, url: str) -> str:
        """Where a source that the vendor names really is."""
        return url

    def _provider(self, profile: OpenAIModelProfile) -> OpenAICompatibleProvider:
        return OpenAICompatibleProvider(self._vendor.name, openai_client=self.client, profile=lambda name: profile)


class _AsItIs(OpenAIJsonSchemaTransformer):
    """A server's grammar can hold a text to its length, which OpenAI's strict form would only describe."""

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        return schema | {"additionalProperties": False} if "properties" in schema else schema


class _LocalWire(Wire):
    silence = 3600  # On a CPU a call takes minutes.
    adapts_at = "reasoning|think|template_kwargs"

    def stream(self, prompt: Prompt, name: str, *, cache: bool) -> AbstractAsyncContextManager[StreamedResponse]:
        """With one text, since a local runtime may run the parts together, or take each for a turn."""
        text = f"{prompt.shared}\n\n{prompt.own}".strip()
        return super().stream(replace(prompt, shared="", own=text), name, cache=False)

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": 0.7}
        if self._settings.local_seed:
            options["seed"] = self._settings.local_seed
        if model.model_name not in self._adapted:
            # Thinking would use up the reply's few tokens. Ollama and LM Studio read the first, llama.cpp the second.
            options["extra_body"] = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
        return options


class _MistralWire(Wire):
    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        # It refuses fields that it does not know, and reports its usage unasked.
        return {"extra_body": {"stream_options": openai.omit}}


class _OpenRouterWire(Wire):
    adapts_at = _NO_HOST

    def model(self, name: str) -> Model:
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        if "/" not in name:
            remedy = _("Put its maker's name before it, as in %(usual_model)s.", usual_model=self._vendor.usual_model)
            raise CallFailed(_("OpenRouter has no model %(name)s.", name=name), remedy, final=True)
        provider = OpenRouterProvider(openai_client=self.client)
        changes = OpenAIModelProfile(
            supports_json_schema_output=True,
            # A host must take the limit under the name that is sent, and some know only the newer one.
            openai_chat_supports_max_completion_tokens=name in self._adapted,
        )
        return OpenRouterModel(name, provider=provider, profile=changes)

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        # Only hosts that enforce the schema, and that neither keep the prompt nor train on it.
        hosts = {"require_parameters": True, "data_collection": "deny", "zdr": True}
        return {"thinking": prompt.effort, "openrouter_provider": hosts, "openrouter_usage": {"include": True}}

    def web_tools(self) -> list[AbstractNativeTool]:
        """A model's own search does not tell OpenRouter its sources."""
        return [WebSearchTool(max_uses=_SEARCHES, provider_settings={"openrouter": {"engine": "exa"}})]

    def refusal(self, status: int, said: str, model: str, retry_after: float | None) -> Unanswered | None:
        if status == 402 and re.search("in.flight", said):  # It sets credit aside for each call until that ends.
            cause = _("The OpenRouter account has too little credit for so many calls at once.")
            return Transient(
                cause, _("They take turns. More credit makes it quicker."), retry_after=retry_after, outage=True
            )
        if status == 404 and re.search(_NO_HOST, said):
            cause = _(
                "OpenRouter has no host for %(model)s that keeps to a schema and does not store prompts.", model=model
            )
            return CallFailed(cause, _("Choose another model in the settings."), final=True)
        return None


class _OpenAIWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.providers.openai import OpenAIProvider

        return OpenAIResponsesModel(name, provider=OpenAIProvider(openai_client=self.client))

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        settings: dict[str, Any] = {"thinking": prompt.effort, "openai_store": False}
        if model.profile.get("openai_supports_prompt_cache_breakpoints") and not prompt.web:
            # Left to itself it charges for caching each whole prompt, which no other call would read.
            settings["openai_prompt_cache_options"] = {"mode": "explicit"}
        if prompt.web:
            settings |= {"openai_include_web_search_sources": True, "extra_body": {"max_tool_calls": _SEARCHES}}
        return settings


class _PlanWire(Wire):
    """OpenAI's API as a ChatGPT plan serves it. Its manual is silent on schemas, so a refused one goes as text."""

    adapts_at = "unsupported.*(format|schema)|(format|schema).*unsupported"

    def stream(self, prompt: Prompt, name: str, *, cache: bool) -> AbstractAsyncContextManager[StreamedResponse]:
        if prompt.schema and name in self._adapted:
            own = f"{prompt.own}\n\nReply with one JSON object of this schema:\n{json.dumps(prompt.schema)}"
            prompt = replace(prompt, own=own, schema=None)
        return super().stream(prompt, name, cache=False)

    def model(self, name: str) -> Model:
        from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTProvider

        return OpenAIResponsesModel(name, provider=OpenAIChatGPTProvider(openai_client=self.client))

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        return {"thinking": prompt.effort, "openai_include_web_search_sources": prompt.web}

    def refusal(self, status: int, said: str, model: str, retry_after: float | None) -> Unanswered | None:
        if "usage_limit_exceeded" in said or status == 402:
            remedy = _(
                "See when it resets, or raise this program's share, at %(site)s. Nothing is lost.",
                site=self._vendor.site,
            )
            return ProviderDown(_("Your ChatGPT plan is used up for now."), remedy)
        if "user_not_eligible" in said:
            remedy = _("That takes Plus or Pro. To use another vendor, run `council-daemon login`.")
            return ProviderDown(_("This ChatGPT account has no plan that other programs may use."), remedy)
        if status == 401:
            return ProviderDown(_("The ChatGPT sign-in has expired, or was withdrawn."), where_key_goes(CHATGPT))
        return None


class _XaiWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.profiles.grok import grok_model_profile

        profile = OpenAIModelProfile(
            supports_json_schema_output=True,
            json_schema_transformer=OpenAIJsonSchemaTransformer,
            supports_thinking=(grok_model_profile(name) or {}).get("supports_thinking", False),
        )
        return OpenAIResponsesModel(name, provider=self._provider(profile))

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        search = [{"type": "web_search"}] if prompt.web else []  # Bare: the library would add OpenAI's own options.
        return {"thinking": prompt.effort, "openai_store": False, "openai_native_tools": search}

    def web_tools(self) -> list[AbstractNativeTool]:
        return []


class _DeepSeekWire(Wire):
    def model(self, name: str) -> Model:
        from pydantic_ai.models.deepseek import DeepSeekResponsesModel
        from pydantic_ai.providers.deepseek import DeepSeekProvider

        # Its chat API refuses a schema.
        return DeepSeekResponsesModel(name, provider=DeepSeekProvider(openai_client=self.client))

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        return {"thinking": prompt.effort, "openai_store": False}


class _GeminiWire(Wire):
    key_header, key_prefix = "x-goog-api-key", ""
    listing = "v1beta/models?pageSize=1000"

    def model(self, name: str) -> Model:
        try:
            from google.genai import Client
            from google.genai.types import HttpOptions, HttpRetryOptions
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider
        except ImportError:
            raise ProviderDown(_("Google needs a library that is not installed."), install_extra("vendors")) from None

        once, url = HttpRetryOptions(attempts=1), self._vendor.address
        # New projects store every request unless it says otherwise, and the library has no setting for that.
        options = HttpOptions(
            base_url=url, httpx_async_client=self.http, retry_options=once, extra_body={"store": False}
        )
        return GoogleModel(
            name, provider=GoogleProvider(client=Client(api_key=_NO_KEY, vertexai=False, http_options=options))
        )

    def options(self, prompt: Prompt, model: Model) -> dict[str, Any]:
        return {"thinking": prompt.effort}

    def refusal(self, status: int, said: str, model: str, retry_after: float | None) -> Unanswered | None:
        if status == 429 and re.search(r"limit: 0\b", said):
            remedy = _("Turn on billing at %(site)s, or choose another model in the settings.", site=self._vendor.site)
            return ProviderDown(_("Google gives this key no quota for %(model)s.", model=model), remedy)
        return None

    async def real_address(self, url: str) -> str:
        """Google names each source by a redirect of its own, which expires. Only Google is asked where it leads."""
        with suppress(httpx2.HTTPError, httpx2.InvalidURL):
            link, hosts = httpx2.URL(url), ("vertexaisearch.cloud.google.com", httpx2.URL(self._vendor.address).host)
            if link.host in hosts and link.path.startswith("/grounding-api-redirect/"):
                async with self.http.stream("GET", link, timeout=CHECK_SECONDS) as reply:
                    if (target := reply.headers.get("location", "")).startswith(("https://", "http://")):
                        return target
        return url


_WIRES: dict[str, type[Wire]] = {
    LOCAL: _LocalWire,
    "openai": _OpenAIWire,
    CHATGPT: _PlanWire,
    "google": _GeminiWire,
    "openrouter": _OpenRouterWire,
    "xai": _XaiWire,
    "mistral": _MistralWire,
    "deepseek": _DeepSeekWire,
}


def wire_for(vendor: Vendor, settings: Settings, http: httpx2.AsyncClient) -> Wire:
    return _WIRES.get(vendor.name, Wire)(vendor, settings, http)


def _message(prompt: Prompt, *, cache: bool) -> ModelRequest:
    """What a wave shares comes first, and with `cache` its end is marked."""
    content: list[UserContent] = []
    for file in prompt.attachments:
        content += [*texts(f"The file {file.name}:"), BinaryContent(file.data, media_type=file.media_type)]
    content += texts(prompt.shared)
    if cache and content:
        content.append(CachePoint())
    system = [SystemPromptPart(text) for text in texts(prompt.system)]
    return ModelRequest([*system, UserPromptPart([*content, *texts(prompt.own)])])
