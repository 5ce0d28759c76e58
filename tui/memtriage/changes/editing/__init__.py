"""Edits to Markdown text that several planners share."""
