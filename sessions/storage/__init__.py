"""What a session remembers, and its files: the record, replay and the journal."""
