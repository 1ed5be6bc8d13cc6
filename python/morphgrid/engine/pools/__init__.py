"""Where tasks run: on this machine, through a Kaldi launcher, or on Slurm."""
