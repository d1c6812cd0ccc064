"""The values of the functions in `function_table`, for any kind of number."""
