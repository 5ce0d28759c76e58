"""The structure of Markdown text. No other package recognises a fence, a list or a table."""
