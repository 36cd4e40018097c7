"""From solutions/ to exercises/ and the gradebook."""
