"""The working of the exact methods that multiply factors and sum variables out."""
