"""What is asked: settings, modules and exercises."""

from autograder.course.catalogue import Course
from autograder.course.modules import Exercise, Module
from autograder.course.settings import Limits, Settings

__all__ = ["Course", "Exercise", "Limits", "Module", "Settings"]
