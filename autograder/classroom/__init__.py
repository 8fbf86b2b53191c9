"""Grading a whole class: from the LMS's download to the LMS's upload."""
