"""A student's folder: laid out from the course's files, brought up to date, and repaired."""
