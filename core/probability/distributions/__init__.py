"""Named distributions: one interface, a short file for each, and the table that they fill."""
