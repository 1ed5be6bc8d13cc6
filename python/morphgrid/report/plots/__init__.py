"""The plots. A function returns None if the run gives it nothing to show. Call it under `figures.styled`."""
