"""The process in which a student's code runs. The grader trusts it as little as it can."""
