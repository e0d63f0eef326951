"""Searching your own photos: the commands, the index and the page."""
