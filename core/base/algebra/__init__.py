"""Computer algebra: closed forms, formulas and the roots of polynomials. Nothing else touches sympy."""
