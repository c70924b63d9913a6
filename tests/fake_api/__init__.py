"""A stand-in for the Messages API on a loopback port, for the real SDK to talk to.

    with FakeAPI(lambda call: {"answer": "Yes"}) as api:
        ...  # Point ANTHROPIC_BASE_URL at api.url, use api.key, then read api.calls.

It follows the vendor's documentation, and has never been compared with the real service. It shares no code and no
price table with the daemon, so that each checks the other.
"""

from tests.fake_api.call import Call
from tests.fake_api.script import Drop, EarlyClose, HttpError, Reply, Stall, StreamError
from tests.fake_api.server import FakeAPI

__all__ = ["Call", "Drop", "EarlyClose", "FakeAPI", "HttpError", "Reply", "Stall", "StreamError"]
