"""The results database and its web application."""
