"""Charts of one run: its search, its models and their vote."""
