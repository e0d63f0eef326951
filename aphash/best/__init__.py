"""`best`, which goes beyond the paper: frozen features, a closed-form classifier, class codes."""
