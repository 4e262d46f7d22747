"""Guided teaching."""
