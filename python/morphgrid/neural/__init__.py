"""Neural acoustic models. `settings`, `pretrained` and `frames` work without PyTorch."""
