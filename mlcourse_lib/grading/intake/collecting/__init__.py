"""From an LMS's bulk download, or a plain folder, to grading/submitted/."""
