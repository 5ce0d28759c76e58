"""All that is known of Claude Code: where its files are, what it loads, and its transcripts."""
