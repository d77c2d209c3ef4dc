"""Shipped as `visualiser.notebooks`, so that an installed copy can serve app.ipynb."""
