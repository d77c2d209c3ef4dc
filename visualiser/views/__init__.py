"""Pictures of runs: one file a panel, and the Scene that holds them."""
