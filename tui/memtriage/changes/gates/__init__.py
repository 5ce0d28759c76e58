"""The checks that every Plan must pass before it is shown or applied."""
