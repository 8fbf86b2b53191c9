"""Making repositories: the students' (`release`) and a new instructor's (`init`)."""
