"""Memory and an intent, turned into a Plan."""
