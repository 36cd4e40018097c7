"""From a submitted file to the gradebook, and from there to feedback and the LMS."""
