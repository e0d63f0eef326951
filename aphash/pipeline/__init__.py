"""Studies, and what the stages of dvc.yaml run."""
