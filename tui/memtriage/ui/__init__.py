"""The full-screen app. The only package that knows Textual."""

import os

# Under the kitty key protocol, a long commit from a CJK input method arrives as digits and "u".
# Textual reads this when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
