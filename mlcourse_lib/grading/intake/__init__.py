"""Records who sent what and when, decides which attempt counts, and rebuilds its notebooks."""
