"""Marking a class: a key, the students' files, and the gradebook."""
