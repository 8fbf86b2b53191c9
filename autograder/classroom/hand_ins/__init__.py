"""Reading a download and a roster: whose each hand-in is, and when it came."""
