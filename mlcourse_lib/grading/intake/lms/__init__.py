"""The files that Moodle, Canvas and Blackboard give out and take back."""
