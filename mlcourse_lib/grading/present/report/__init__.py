"""The class report: one offline page on what the class understood, and what needs attention."""
