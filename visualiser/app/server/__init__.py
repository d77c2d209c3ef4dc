"""Serves notebooks/app.ipynb through Voila: to one user, to a class, or inside JupyterHub."""

from visualiser.app.server.lifetime import serve

__all__ = ["serve"]
