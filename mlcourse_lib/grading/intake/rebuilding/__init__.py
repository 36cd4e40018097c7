"""From whatever a student handed in to their answers on the instructor's notebook."""
