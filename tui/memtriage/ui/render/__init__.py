"""Entries, findings and plans as styled text."""
