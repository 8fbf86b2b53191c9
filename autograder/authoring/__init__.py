"""An author's commands: writing a course, proving it, and releasing it to students."""
