"""Markdown as HTML that needs no network and can run nothing, whoever wrote it."""
