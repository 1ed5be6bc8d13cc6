#!/usr/bin/env bash
# Finds each utterance's best path through its own graph. Writes `labels`, with a transition id for each frame.
# morphgrid.ctc.alignment writes the inputs. An utterance that has no path is left out.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"

usage="usage: steps/align_ctc.sh <final.mdl> <graphs.ark> <scores.ark> <out-dir>"
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
model=$1 graphs=$2 scores=$3
begin "$4"

align() {
  # Kaldi exits with 1 if no utterance had a path, which is not an error here.
  align-compiled-mapped --transition-scale=0 --self-loop-scale=0 --acoustic-scale=1 --beam=100 --retry-beam=1000 \
    "$model" "ark:$graphs" "ark:$scores" "ark,t:$out/labels" || (($? == 1))
}

logged align align
