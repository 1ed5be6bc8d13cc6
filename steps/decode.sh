#!/usr/bin/env bash
# Runs the first decoding pass, and writes lattices of units to lat.N.gz. It also writes them as text to bare.N.gz,
# without alignments and without the first-pass LM's costs, ready for rescoring with another LM.
# A shard holds either features for a GMM, in feats.ark, or a network's frame scores, in scores.ark.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/likelihoods.sh
. "$utils/likelihoods.sh"

usage="usage: steps/decode.sh [options] <graph-dir> <model-dir> <features-dir> <out-dir>
  --acoustic-scale X   one over the expected LM weight
  --beam X             the search beam
  --lattice-beam X     the beam for pruning lattices
  --max-active N       the most states that are active in a frame
  --transforms DIR     from steps/estimate_fmllr.sh, for a speaker-adapted model
  --nj N               the number of shards to process at once"
acoustic_scale=0.04 beam=11 lattice_beam=6 max_active=1500 transforms=
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
graph=$1 model=$2
use_shards "$3"
if [[ -f $model/final.alimdl && -z $transforms && ! -f ${shards[0]}/scores.ark ]]; then
  refuse "$model is speaker-adapted: give --transforms"
fi
begin "$4"

lattices() {
  local options=(--acoustic-scale="$acoustic_scale" --beam="$beam" --lattice-beam="$lattice_beam"
    --max-active="$max_active")
  if [[ -f $shard/scores.ark ]]; then
    latgen-faster-mapped --allow-partial=true "${options[@]}" "$model/final.mdl" "$graph/HCLG.fst" \
      "ark:$shard/scores.ark" ark:-
  else
    model_features "$model" "$shard/feats.ark" |
      if [[ $transforms ]]; then adapt "$shard" "$transforms/trans.$n"; else cat; fi |
      search "$model/final.mdl" "$graph/HCLG.fst" "${options[@]}"
  fi
}

decode() {
  lattices | gzip -1n >"$out/lat.$n.gz"
  gzip -dc "$out/lat.$n.gz" |
    lattice-rmali ark:- ark:- |
    lattice-lmrescore --lm-scale=-1 ark:- "$graph/G.fst" ark:- |
    if [[ -f $graph/relabel.fst ]]; then lattice-compose ark:- "$graph/relabel.fst" ark:-; else cat; fi |
    lattice-copy ark:- ark,t:- |
    gzip -1n >"$out/bare.$n.gz"
}

run_shards decode decode
