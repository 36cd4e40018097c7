"""A week of teaching, played through with a made-up class."""
