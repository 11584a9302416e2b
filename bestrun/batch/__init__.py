"""Many positions at once."""
