"""Join two Markdown texts block by block, each block under the context that it had."""
