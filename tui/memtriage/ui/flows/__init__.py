"""The functions that carry out the actions. Each is named by a record in actions.py."""
