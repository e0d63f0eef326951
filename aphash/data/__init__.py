"""From photographs on disk to a prepared array."""
