"""memtriage's guard: a hook that judges Claude Code's events by the rules in memtriage-rules.json.

It stops mistakes, and is no security boundary. This folder is copied whole to where memtriage may
not be installed, so it imports only itself and the standard library of Python 3.9. It starts with
every tool call, so it avoids slow imports such as `typing`, `dataclasses` and `pathlib`, and it
imports a module that only some events or rules need inside the function that needs it.

Start reading at hook.py. A command line goes through shell, arguments, wrappers and effects to
become a Script. kinds.py decides whether a rule fires, with commands.py, branch.py and order.py.
"""
