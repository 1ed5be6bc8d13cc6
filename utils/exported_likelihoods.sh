# shellcheck shell=bash
# The search with Kaldi's programs alone. It is slower than with NumPy's likelihoods, and rounds differently.

# search MODEL HCLG.fst OPTION...: turn the features on standard input into lattices on standard output.
search() {
  gmm-latgen-faster --allow-partial=true "${@:3}" "$1" "$2" ark:- ark:-
}
