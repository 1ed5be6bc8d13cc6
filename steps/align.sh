#!/usr/bin/env bash
# The time of each phone of the transcripts: phones.N holds, per utterance, phone numbers with their frames.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/align.sh [options] <features-dir> <lang-dir> <model-dir> <out-dir>
  --beam X
  --transforms DIR    from steps/estimate_fmllr.sh, for a speaker-adapted model
  --nj N              shards at once"
beam=30 transforms=
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$2 model=$3
begin "$4"
use_shards "$1"
cp "$model/tree" "$out/"
cp "$model/final.mdl" "$work/model"

align_shard() {
  model_features "$model" "$shard/feats.ark" |
    if [[ $transforms ]]; then adapt "$shard" "$transforms/trans.$n"; else cat; fi >"$work/feats.$n"
  number_words
  compile_graphs
  align
  ali-to-phones --write-lengths "$work/model" "ark:$work/ali.$n" "ark,t:$out/phones.$n"
}

for_shards align align_shard
