"""A session as an assignment: `export`, and its variants."""
