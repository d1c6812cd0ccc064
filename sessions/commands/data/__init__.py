"""Models that come from tables of data, families and links."""
