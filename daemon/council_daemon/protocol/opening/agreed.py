"""What the user made of the lists that the interview proposed: options, assumptions and criteria."""

import re

from council_daemon.protocol.records.session import Session

_STRUCK_THROUGH = re.compile(r"~~.*?~~")


def kept(session: Session, key: str, proposed: tuple[str, ...]) -> tuple[str, ...]:
    """The lines left ticked, as the user reworded them, and any that they added. A list not shown stays whole."""
    if not any(item.key == key for item, _ in session.said("interview")):
        return proposed
    answer = session.answer("interview", key)
    typed = [line.strip("-*+ \t") for line in answer.own_words.splitlines()]
    extended = {line for line in answer.ticked if any(other.startswith(line) for other in typed)}
    reworded = (" ".join(_STRUCK_THROUGH.sub("", line).split()) for line in typed)
    return tuple(dict.fromkeys(filter(None, (*(line for line in answer.ticked if line not in extended), *reworded))))
