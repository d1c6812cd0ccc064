"""What each usual mistake would give on this very model. A diagnosis is a match with one of them, never a guess."""
