"""The page at the table holds no rules: it sends changes here, and shows what the library answers."""
