"""The embedded model, as the daemon sees it: a child process that starts on first need and ends when idle.

It is a process because loading holds the GIL for over a minute, a running call cannot be interrupted, and only
ending a process gives its memory back. The other side is `child`.
"""

import asyncio
import importlib.util
import json
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from council_daemon.children import DEAF_TO_CTRL_C
from council_daemon.faults import Fault, install_extra
from council_daemon.language import _, later
from council_daemon.language.numbers import number
from council_daemon.models.call import CallFailed, Completion, Progress, Prompt, ProviderDown, Transient, Usage
from council_daemon.models.providers import proxy
from council_daemon.models.providers.embedded import weights
from council_daemon.models.providers.embedded.grammar import Schema, closed, shortened, without_blanks
from council_daemon.settings import Settings
from council_daemon.settings.places import cache_dir

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
_REPLY_SECONDS = 3600
_TOKENS_PER_PROCESS = 8000
"""The runtime's prefix cache never lets go: it keeps about 0.1 GB for every thousand tokens, until the process ends."""
_HAS_WHEEL = {("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("win32", "AMD64")}
_SHORTENED = later("The embedded model ran out of room, so it was held to a shorter reply.")
_FREE_MEMORY = later("It may have run out of memory: close other programs, or set `local_model` to a smaller model.")


class Embedded:
    def __init__(self, settings: Settings, report: Callable[[str], None], *, idle_seconds: float = 300) -> None:
        """`report` is given a short line while the model downloads or loads, and "" when that is over."""
        self.model = settings.local_model or DEFAULT_MODEL
        self._context = settings.local_context
        self._report = report
        self._idle_seconds = idle_seconds
        self._one_call = asyncio.Lock()
        self._child: asyncio.subprocess.Process | None = None
        self._loaded = ""
        self._tokens_held = 0
        self._idle: asyncio.Task[None] | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        """The child process, while there is one."""
        return self._child.pid if self._child and self._child.returncode is None else None

    async def complete(self, prompt: Prompt, began: Progress) -> Completion:
        """A schema bounds characters, not tokens. So a reply that is cut off is begun again with less room."""
        schema = prompt.schema and closed(prompt.schema)
        reply, notices = await self._reply(prompt, schema, began), tuple[str, ...]()
        while reply["finish_reason"] == "length" and schema and shortened(schema) != schema:
            schema = shortened(schema)
            reply, notices = await self._reply(prompt, schema, began), (_(_SHORTENED),)
        completion = Completion(reply["text"], Usage(**reply["usage"]), notices=notices)
        if reply["finish_reason"] == "length":
            cause = _(
                "The local model's reply was cut off after %(output_tokens)s tokens.",
                output_tokens=number(completion.usage.output_tokens),
            )
            raise CallFailed(cause, _("If it keeps happening, set `local_model` to a larger model."), paid=completion)
        return completion

    async def _reply(self, prompt: Prompt, schema: Schema | None, progress: Progress) -> dict[str, Any]:
        async with self._one_call:
            if self._idle:
                self._idle.cancel()
            try:
                if self.pid is None or self._loaded != prompt.model or self._tokens_held > _TOKENS_PER_PROCESS:
                    await self._start(prompt.model)
                reply = await self._ask(prompt, schema, progress)
            except BaseException:  # Cancellation too: a call stops only when its process does.
                await self._stop()
                raise
            self._idle = asyncio.create_task(self._stop_when_idle())
        if "overflow" in reply:
            raise _overflow(prompt, **reply["overflow"])
        self._tokens_held += sum(reply["usage"].values())
        return reply

    def worst_case(self, prompt: Prompt) -> float:
        return 0.0

    async def check(self) -> str:
        """Say whether the model is ready, without downloading or loading it."""
        require_extra()
        if await asyncio.to_thread(weights.on_disk, self.model):
            return _("%(model)s is on this machine.", model=self.model)
        return _("%(model)s will be downloaded when a session first needs it.", model=self.model)

    async def close(self) -> None:
        self._closed = True
        if self._idle:
            self._idle.cancel()
        await self._stop()

    async def _start(self, model: str) -> None:
        require_extra()
        await self._stop()
        self._child = child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "council_daemon.models.providers.embedded.child"),
            *(model, str(cache_dir() / "quantised"), str(self._context)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,  # The runtime's log can quote a prompt.
            start_new_session=True,  # Ctrl-C is for the daemon, which then ends the child.
            creationflags=DEAF_TO_CTRL_C,
            env=proxy.child_environment(),
            limit=2**24,
        )
        if self._closed:
            raise ProviderDown(_("The daemon is stopping."), _("Start it again to go on."))
        try:
            while "progress" in (message := await _receive(child)):
                self._report(message["progress"])
        except EOFError:
            raise ProviderDown(
                _(
                    "The process for %(model)s ended while it loaded (status %(status)s).",
                    model=model,
                    status=await child.wait(),
                ),
                _FREE_MEMORY,
            ) from None
        finally:
            self._report("")
        if "fault" in message:
            raise ProviderDown(**message["fault"])
        self._loaded, self._tokens_held = model, 0

    async def _ask(self, prompt: Prompt, schema: Schema | None, progress: Progress) -> dict[str, Any]:
        child = self._child
        if child is None:
            raise ProviderDown(_("The daemon is stopping."), _("Start it again to go on."))
        assert child.stdin
        request = {
            "system": prompt.system,
            "user": f"{prompt.shared}\n\n{prompt.own}".strip(),  # The runtime reuses only a common prefix.
            "schema": schema and without_blanks(schema),
            "max_tokens": prompt.max_tokens,
        }
        child.stdin.write(json.dumps(request, ensure_ascii=False).encode(errors="replace") + b"\n")
        try:
            async with asyncio.timeout(_REPLY_SECONDS):
                while "wrote" in (reply := await _receive(child)):
                    progress.wrote(reply["wrote"])
        except EOFError:
            raise Transient(
                _("The embedded model's process ended during a call (status %(status)s).", status=await child.wait()),
                _FREE_MEMORY,
            ) from None
        except TimeoutError:
            raise CallFailed(
                _("The embedded model gave no reply within an hour."),
                _("Set `local_model` to a smaller model."),
                final=True,
            ) from None
        if "fault" in reply:
            raise CallFailed(**reply["fault"])
        return reply

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(self._idle_seconds)
        await self._stop()

    async def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()


async def _receive(child: asyncio.subprocess.Process) -> dict[str, Any]:
    assert child.stdout
    message: dict[str, Any] = json.loads(await child.stdout.readuntil(b"\n"))
    return message


def require_extra() -> None:
    if (sys.platform, platform.machine()) not in _HAS_WHEEL and importlib.util.find_spec("mistralrs") is None:
        raise ProviderDown(
            _(
                "The embedded model has no build for this machine (%(system)s on %(machine)s).",
                system=platform.system(),
                machine=platform.machine(),
            ),
            _(
                "Run a model in Ollama, llama.cpp or LM Studio and set `local_url` and `local_model`, or use "
                "a Claude key."
            ),
        )
    for package in ("mistralrs", "huggingface_hub"):
        if importlib.util.find_spec(package) is None:
            raise ProviderDown(
                _("The embedded model needs %(package)s, which is not installed.", package=package),
                install_extra("local"),
            )


def _overflow(prompt: Prompt, needed: int, context: int, longest: int) -> Fault:
    more = _("raise `local_context` (this model takes %(longest)s)", longest=number(longest))
    if needed > longest:
        more = _("set `local_model` to a model with a longer context")
    return CallFailed(
        _(
            "This call needs %(needed)s tokens, %(max_tokens)s of them for the reply, and the embedded "
            "model's context holds %(context)s.",
            needed=number(needed),
            max_tokens=number(prompt.max_tokens),
            context=number(context),
        ),
        _("Shorten the question or link fewer notes, or %(more)s.", more=more),
        final=True,
    )
