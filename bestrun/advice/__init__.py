"""What a company should build or buy next."""
