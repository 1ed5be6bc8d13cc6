#!/usr/bin/env bash
# Trains triphones on MFCCs with their first and second derivatives.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/train_deltas.sh [options] <features-dir> <lang-dir> <previous-model-dir> <out-dir>
  --senones N       the maximum number of tied states
  --gaussians N     the total number of Gaussians
  --iterations N    the number of training passes
  --seed N          perturbs the training, unless it is 0
  --nj N            the number of shards to process at once"
senones=1000 gaussians=8000 iterations=14 seed=0
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$2 previous=$3
begin "$4"
use_shards "$1"

features() { model_features "$out" "$shard/feats.ark" >"$work/feats.$n"; }

for_shards features features
train_triphones ''
finish_training
