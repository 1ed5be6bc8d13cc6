# shellcheck shell=bash
# The features that a model sees. Sourced by steps that train or decode.

# model_features MODEL-DIR FEATS.ark: print the features, spliced and projected if the model has a final.mat,
# and otherwise with deltas.
model_features() {
  if [[ -f $1/final.mat ]]; then
    splice-feats --config="$1/splice_opts" "ark:$2" ark:- | transform-feats "$1/final.mat" ark:- ark:-
  else
    add-deltas "ark:$2" ark:-
  fi
}

# adapt SHARD-DIR TRANSFORMS: apply each speaker's fMLLR transform to the features on standard input.
adapt() {
  transform-feats --utt2spk="ark:$1/utt2spk" "ark:$2" ark:- ark:-
}
