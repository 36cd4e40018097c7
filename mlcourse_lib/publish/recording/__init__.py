"""Runs in a lesson's kernel, and records what the static site needs in order to do without one."""

FIGURE = "application/vnd.mlcourse.figure+json"
DEMO = "application/vnd.mlcourse.demo+json"
