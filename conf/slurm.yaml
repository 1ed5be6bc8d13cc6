# What `--cmd slurm` asks for. A conf/slurm.yaml in the folder from which you run takes this one's place.
partition: null # the cluster's default
account: null
jobs: 100 # in the queue at once, unless --nj says otherwise
sbatch: {} # further options, such as {qos: normal}

# For each task.
minutes: 240
megabytes: 4000
cores: 2 # for a task with shards (features, training, decoding); any other gets one

# Where a stage differs. With tens of hours of speech, give stages 3, 4 and 8 up to 32 cores.
stages:
  6: {megabytes: 8000} # language models
  7: {megabytes: 8000} # graphs
