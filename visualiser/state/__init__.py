"""What the user has chosen, and the runs that follow. The page and the command line share it."""
