"""The four questions, and the evidence behind each proposed answer."""
