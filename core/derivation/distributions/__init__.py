"""The working for named distributions, and for draws from an urn."""
