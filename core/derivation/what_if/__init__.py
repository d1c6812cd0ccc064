"""The working for how an answer moves with the evidence, a cell or a parameter."""
