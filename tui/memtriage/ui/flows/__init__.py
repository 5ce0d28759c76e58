"""What each action does: a short conversation with the user that ends in a change."""
