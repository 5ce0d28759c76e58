"""Colours and styles, and the functions through which all text reaches the screen."""
