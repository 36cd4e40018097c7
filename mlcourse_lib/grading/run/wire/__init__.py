"""What passes between the grader, the judge and a student's process: plain data, never a pickle."""
