"""The widget, and the server that makes a web page of it."""
