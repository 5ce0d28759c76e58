"""Merge two entries block by block, each block under the context that it had."""
