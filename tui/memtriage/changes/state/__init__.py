"""Changes to what memtriage stores in .memtriage/."""
