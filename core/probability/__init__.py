"""Variables, events, evidence, queries, and the tables of numbers over them."""
