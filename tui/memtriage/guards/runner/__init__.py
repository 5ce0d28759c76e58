"""memtriage's guard: a PreToolUse hook that judges a call by the rules in memtriage-rules.json.

It stops mistakes, and is no security boundary. This folder is copied whole to where memtriage may
not be installed, so it imports only itself and the standard library of Python 3.9. It starts before
every tool call, so it avoids slow imports such as `typing`, `dataclasses` and `pathlib`.

Start reading at hook.py. A command line goes through shell, arguments, wrappers and effects to
become a Script. kinds.py decides whether a rule fires.
"""
