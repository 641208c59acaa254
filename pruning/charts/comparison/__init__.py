"""Charts of methods or values that are compared over seeds or datasets."""
