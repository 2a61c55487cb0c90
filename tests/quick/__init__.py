"""What a `QuickServer` runs with."""
