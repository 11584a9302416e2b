"""Each format of users' files is one typed model, from which come its reading, writing and schema."""
