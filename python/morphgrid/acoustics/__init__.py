"""What is done with an acoustic model outside Kaldi."""
