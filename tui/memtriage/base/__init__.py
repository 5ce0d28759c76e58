"""Errors, the configuration, the program's own JSON files, and other parts that know no memo."""
