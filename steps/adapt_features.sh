#!/usr/bin/env bash
# Applies each speaker's fMLLR transform to a speaker-adapted model's features, and writes split/N/feats.ark.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"

usage="usage: steps/adapt_features.sh [options] <sat-model-dir> <features-dir> <transforms-dir> <out-dir>
  --nj N    the number of shards to process at once
The transforms are those of steps/estimate_fmllr.sh or, for the training set, the model's own."
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
model=$1 transforms=$3
begin "$4"
use_shards "$2"

adapt_shard() {
  mkdir -p "$out/split/$n"
  model_features "$model" "$shard/feats.ark" | adapt "$shard" "$transforms/trans.$n" >"$out/split/$n/feats.ark"
}

for_shards adapt adapt_shard
