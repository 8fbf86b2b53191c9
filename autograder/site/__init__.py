"""`site`: the course as a static site, on which a learner practises in a browser."""
