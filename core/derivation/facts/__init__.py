"""The working for word problems, which have stated facts and no tables."""
