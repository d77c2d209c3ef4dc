"""Watch gradient descent fit your data."""
