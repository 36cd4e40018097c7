"""Feedback, the report, the marking page and exports."""
