"""Grades and feedback on their way back to students."""
