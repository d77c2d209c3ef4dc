"""Checks a student's descent, cost and gradient, and names the likely mistake. Needs only numpy."""
