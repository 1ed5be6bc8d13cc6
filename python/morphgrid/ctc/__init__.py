"""CTC models: their labels and posteriors, and decoding those with any unit and language model.

Only `huggingface`, `objective` and `exported` need PyTorch.
"""
