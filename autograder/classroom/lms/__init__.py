"""The files that take marks and feedback back to an LMS, or to nbgrader."""
