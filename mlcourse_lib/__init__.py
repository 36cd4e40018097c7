"""The library behind the course: models, data, figures, demos, checks and grading."""
