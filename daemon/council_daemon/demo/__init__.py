"""A whole session with scripted replies, played through the real engine."""
