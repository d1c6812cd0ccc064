"""The rules of probability at work on a small question: enumeration, Bayes' rule, logic and counting outcomes."""
