"""The one shape of an error that a person will read."""


class Fault(Exception):
    """What went wrong, and what to do about it. Both are whole sentences, and neither ever holds a key."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy
