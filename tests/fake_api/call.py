"""One request, as a test sees it."""

from dataclasses import dataclass, field


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


@dataclass(eq=False)
class Call:
    body: dict = field(repr=False)
    headers: dict = field(repr=False)
    received: float
    began: float | None = None
    ended: float | None = None
    status: int | None = None
    """None until the response starts, and for good if none was sent."""
    error: str = ""
    usage: dict = field(default_factory=dict)
    """In the API's own shape."""
    cost: float = 0.0

    @property
    def model(self):
        return self.body.get("model")

    @property
    def schema(self):
        return self.body.get("output_config", {}).get("format", {}).get("schema")

    @property
    def tools(self):
        return self.body.get("tools", [])

    @property
    def task(self):
        return "research" if self.tools else (self.schema or {}).get("title")

    @property
    def text(self):
        return "\n\n".join(self._texts)

    @property
    def shared(self):
        """All the text before `own`, the system prompt included."""
        return "\n\n".join(self._texts[:-1])

    @property
    def own(self):
        return self._texts[-1]

    @property
    def blocks(self):
        """The whole prompt, in the order in which the cache sees it."""
        contents = [self.body.get("system", []), *(message["content"] for message in self.body.get("messages", []))]
        return [block for content in contents for block in blocks_of(content)]

    @property
    def _texts(self):
        asked = [message["content"] for message in self.body.get("messages", []) if message["role"] == "user"]
        blocks = [block for content in [self.body.get("system", []), *asked] for block in blocks_of(content)]
        return [block["text"] for block in blocks if block["type"] == "text"]
