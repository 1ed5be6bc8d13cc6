# What `--cmd slurm` asks for. A conf/slurm.yaml in the folder from which you run takes this one's place.
partition: null # the cluster's default
account: null
jobs: 100 # in the queue at once, unless --nj says otherwise
outage_seconds: 900 # how long Slurm may give no answer before the run ends
sbatch: {} # further options, such as {qos: normal}
# Further options for the tasks that can use a GPU, such as {gres: "gpu:1", partition: gpu}, or {} for none.
gpu: null # one GPU, if the partition has any

# For each job.
minutes: 240
megabytes: 4000 # or more, for a task that is known to need it
cores: 2 # for a task that can use several, such as training; other work is split into jobs of one core

# Where a stage differs. With tens of hours of speech, give stage 4 up to 32 cores.
# A task may ask for more than `least_megabytes`, while a stage's `megabytes` holds for all its tasks.
stages:
  6: {least_megabytes: 8000} # language models
  7: {least_megabytes: 8000} # graphs
  9: {least_megabytes: 8000} # rescoring, and the graph of a model chosen on dev
