"""Runs in a lesson's kernel, and records what the static site needs in order to do without one."""

FIGURE = "application/vnd.mlcourse.figure+json"
DEMO = "application/vnd.mlcourse.demo+json"
# Code for a cell, which leaves no name behind in the lesson.
KERNEL = "__import__('importlib').import_module('mlcourse_lib.publish.recording.kernel')"
