"""From a recipe to tasks, and their execution in an experiment folder."""
