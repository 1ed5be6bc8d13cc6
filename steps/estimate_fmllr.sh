#!/usr/bin/env bash
# Estimates an fMLLR transform for each speaker of a set, from a first decoding. It reads no transcripts.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/likelihoods.sh
. "$utils/likelihoods.sh"

usage="usage: steps/estimate_fmllr.sh [options] <graph-dir> <sat-model-dir> <features-dir> <out-dir>
  --acoustic-scale X   one over the expected LM weight
  --beam X             the search beam
  --max-active N       the most states that are active in a frame
  --nj N               the number of shards to process at once"
acoustic_scale=0.05 beam=9 max_active=700
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
graph=$1 model=$2
begin "$4"
use_shards "$3"

# refit MODEL FEATURES: decode the features with this model, and estimate the transforms from the lattices.
refit() {
  search "$1" "$graph/HCLG.fst" --acoustic-scale="$acoustic_scale" --beam="$beam" \
    --max-active="$max_active" --lattice-beam=3 <"$2" |
    lattice-to-post --acoustic-scale="$acoustic_scale" ark:- ark:- |
    weight-silence-post 0 "$(<"$graph/silence.csl")" "$1" ark:- ark:- |
    gmm-post-to-gpost "$1" "ark:$2" ark,s,cs:- ark:- |
    gmm-est-fmllr-gpost --spk2utt="ark:$shard/spk2utt" "$model/final.mdl" "ark,s,cs:$work/plain.$n" \
      ark,s,cs:- "ark:$out/trans.$n"
}

estimate() {
  model_features "$model" "$shard/feats.ark" >"$work/plain.$n"
  refit "$model/final.alimdl" "$work/plain.$n"
  adapt "$shard" "$out/trans.$n" <"$work/plain.$n" >"$work/adapted.$n"
  refit "$model/final.mdl" "$work/adapted.$n"
}

run_shards fmllr estimate
