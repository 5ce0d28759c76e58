"""One file for each check. The registry finds every module in this folder."""
