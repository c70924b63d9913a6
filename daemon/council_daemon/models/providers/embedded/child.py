"""The embedded model's process: this module, run with the arguments MODEL CACHE CONTEXT.

It speaks JSON, one object a line. It starts with any number of {"progress"}, then {"ready"} or {"fault"}.
After that it answers each request on its input with any number of {"wrote"}, then {"text"}, {"overflow"} or {"fault"}.
"""

import ctypes
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from council_daemon.faults import Fault
from council_daemon.models.providers.embedded import weights

# DRY penalises only the continuation of a run of tokens seen before. It ends loops and copied answers, where a
# frequency penalty would also discourage the quotation mark that ends a JSON string.
# There is no seed to set: on a CPU the runtime refuses one, and starts every process from the same.
_SAMPLING: dict[str, Any] = {
    "temperature": 0.7,
    "top_k": 40,
    "top_p": 0.95,
    "dry_multiplier": 0.8,
    "dry_base": 1.75,
    "dry_allowed_length": 4,
}
# Left free, the grammar allows any amount of whitespace between values, and a small model can stay there for ever.
_FIXED_WHITESPACE = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}
_TEMPLATE_TOKENS = 100  # What a chat template adds around the messages.
_PR_SET_PDEATHSIG = 1


def main(model: str, cache: Path, context: int) -> None:
    _die_with_parent()
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The runtime logs to standard output.

    def send(**message: object) -> None:
        channel.write(json.dumps(message).encode() + b"\n")
        channel.flush()

    def report(line: str) -> None:
        send(progress=line)

    try:
        folder = weights.on_disk(model) or weights.download(model, report)
        runner = _load(model, folder, cache, report)
    except Fault as fault:
        send(fault={"cause": fault.cause, "remedy": fault.remedy})
        return
    send(ready=True)
    for line in sys.stdin.buffer:
        send(**_answer(runner, context, send, **json.loads(line)))


def _die_with_parent() -> None:
    """Have Linux kill this process when the daemon dies. A thread could not do it while the runtime holds the GIL."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _load(model: str, folder: Path, cache: Path, report: weights.Report) -> Any:
    try:
        from mistralrs import ModelDType

        quantised = weights.Quantised(model, folder, cache)
        with quantised.lock:
            if shards := quantised.shards():
                report(f"Loading {model}")
                with suppress(Exception):  # A copy that does not load is made anew.
                    return _runner(folder, from_uqff=shards)
            if not quantised.fits_in_memory():
                report(f"Loading {model}: a minute or two")
                return _runner(folder, quantised.kind)
            report(f"Preparing {model} for this machine: a few minutes, the first time only")
            # Saving holds every weight at once, so it is done at half the width that a CPU runs best at.
            _runner(folder, quantised.kind, write_uqff=quantised.cleared(), dtype=ModelDType.BF16)
            quantised.keep()
            return _runner(folder, from_uqff=quantised.shards())
    except Fault:
        raise
    except Exception as error:
        raise Fault(
            f"{model} could not be loaded: {weights.first_line(error)}.",
            f"Check that {cache} has room, and that `local_model` names a chat model that mistral.rs supports.",
        ) from error


def _runner(folder: Path, quantisation: str | None = None, **options: Any) -> Any:
    from mistralrs import Runner, Which

    return Runner(
        which=Which.Plain(model_id=str(folder), **options),  # type: ignore[arg-type, unused-ignore]
        in_situ_quant=quantisation,
        max_seqs=1,
        prefix_cache_n=2,  # A wave needs only the prompt before.
        token_source="none",
    )


def _answer(
    runner: Any,
    context: int,
    send: Callable[..., None],
    system: str,
    user: str,
    schema: dict[str, Any] | None,
    max_tokens: int,
) -> dict[str, Any]:
    from mistralrs import ChatCompletionRequest

    # Spelled out in a note, a marker such as <|im_end|> would be read as the real one, and end the user's turn.
    system, user = system.replace("<|", "< |"), user.replace("<|", "< |")
    try:
        needed = len(runner.tokenize_text(f"{system}\n{user}", False, None)) + _TEMPLATE_TOKENS + max_tokens
        longest = runner.max_sequence_length()
        if needed > min(context, longest):
            return {"overflow": {"needed": needed, "context": min(context, longest), "longest": longest}}
        chunks = runner.send_chat_completion_request(
            ChatCompletionRequest(
                model="default",
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                max_tokens=max_tokens,
                stream=True,
                enable_thinking=False,
                grammar=json.dumps(schema | _FIXED_WHITESPACE) if schema else None,
                grammar_type="json_schema" if schema else None,
                **_SAMPLING,
            )
        )
        text = ""
        for chunk in chunks:
            text += (piece := chunk.choices[0].delta.content or "")
            send(wrote=piece)
        usage = {"input_tokens": chunk.usage.prompt_tokens, "output_tokens": chunk.usage.completion_tokens}
    except Exception as error:  # Its message can quote the prompt, so only its kind is passed on.
        cause = f"The embedded model could not answer ({type(error).__name__})."
        return {"fault": {"cause": cause, "remedy": "If it keeps happening, set `local_model` to another chat model."}}
    return {"text": text, "finish_reason": chunk.choices[0].finish_reason, "usage": usage}


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
