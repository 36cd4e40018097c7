"""Principal and independent components (lesson 07)."""
