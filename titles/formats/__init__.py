"""Users' files: one typed model for each format, and the reading, writing and schemas that come from it."""
