"""Fast start and confinement, which only Linux offers."""
