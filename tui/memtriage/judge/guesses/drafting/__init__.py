"""From a memo's words to a guard's rule. `drafter` is the way in."""
