"""From the readers' utterances to Kaldi data directories: splitting, naming, checking and converting."""
