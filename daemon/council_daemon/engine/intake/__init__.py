"""Turning request notes into sessions."""
