"""Neural language models: training a Transformer on text, and scoring with it or with a pretrained one."""
