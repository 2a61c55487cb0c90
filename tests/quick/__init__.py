"""What makes the tests quicker, and what a `QuickServer` runs with."""
