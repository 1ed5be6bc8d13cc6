"""The few parts of acoustic modelling that are faster outside Kaldi."""
