"""Variables with no last state: how their values are cut into finitely many states, and how far out."""
