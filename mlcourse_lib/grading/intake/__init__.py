"""Who sent what and when, which attempt counts, and its rebuilding on the source."""
