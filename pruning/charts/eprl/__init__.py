"""Charts of what the agent of EPRL does and learns."""
