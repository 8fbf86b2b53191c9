"""What is stored about a class: its runs, and all that the instructor entered."""
