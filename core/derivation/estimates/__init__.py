"""The working of the samplers, and of loopy propagation."""
