"""Stage 5: unit inventories."""
