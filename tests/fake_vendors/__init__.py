"""Strict stand-ins for OpenAI's Responses and chat APIs and for Gemini, as each vendor speaks them, on loopback ports.

    with FakeVendor("openai", script) as api:
        ...  # Point api.url_variable at api.url, put api.key in api.key_variable, then read api.calls.

A responder is what it is for the Claude stand-in, so one scripted council drives them all. They follow the vendors'
documentation and client libraries, and have never been compared with the real services.
"""

from tests.fake_vendors.server import FakeVendor, serving

__all__ = ["FakeVendor", "serving"]
