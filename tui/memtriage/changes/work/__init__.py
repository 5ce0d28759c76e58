"""Changes to work folders."""
