"""An instructor's term: release, collect from the LMS, deadlines, the class report and export."""
