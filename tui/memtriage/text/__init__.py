"""Words: secrets, similarity and wording. Knows nothing of files."""
