"""Maps the entries of an export's log to and from actions."""
