"""What the main list holds: its items, views, orders and filter."""
