"""`mlcourse mark`: one question across the class, one answer on the screen."""
