"""The plots. Each is None where the run gives it nothing to show. Call them under `figures.styled`."""
