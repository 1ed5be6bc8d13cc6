# shellcheck shell=bash
# Source this file in bash or zsh to put morphgrid and Kaldi on PATH. It installs nothing: utils/setup.sh does.
#
# Reads    KALDI_ROOT                 a Kaldi source build or conda prefix to use
#          MORPHGRID_PYTHON           an interpreter that already has morphgrid
# Exports  MORPHGRID_PYTHON           the interpreter given, or else the one in tools/python
#          MORPHGRID_DEFAULT_PYTHON   set if that is the default, to distinguish it from a user's choice
#          MORPHGRID_TOOLS            the folder that set-up writes to
#          MORPHGRID_KALDI            the folder that holds Kaldi

_morphgrid_prepend() {
  local rest=":$PATH:"
  rest=${rest//":$1:"/:}
  rest=${rest%:}
  PATH=$1$rest
}

_morphgrid_path() {
  local root folder specs
  root=$(CDPATH='' cd -- "$(dirname -- "$1")" >/dev/null && pwd -P) || return

  if [[ -z ${MORPHGRID_PYTHON:-} || $MORPHGRID_PYTHON == "${MORPHGRID_DEFAULT_PYTHON:-}" ||
    ${MORPHGRID_PYTHON%/*} -ef $root/tools/python/bin ]]; then
    export MORPHGRID_TOOLS="$root/tools"
    export MORPHGRID_PYTHON="$MORPHGRID_TOOLS/python/bin/python"
    export MORPHGRID_DEFAULT_PYTHON="$MORPHGRID_PYTHON"
  else
    # The folder is named after the pinned Kaldi, so releases that pin different ones do not share it.
    specs=$(cksum <"$root/conf/conda-specs.txt")
    export MORPHGRID_TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/morphgrid/tools-${specs%% *}"
    unset MORPHGRID_DEFAULT_PYTHON
    folder=${MORPHGRID_PYTHON%/*}
    if [[ $folder == /* && :$PATH: != *":$folder:"* ]]; then
      _morphgrid_prepend "$folder"
    fi
  fi

  if [[ -d $MORPHGRID_TOOLS/sctk/bin ]]; then
    _morphgrid_prepend "$MORPHGRID_TOOLS/sctk/bin"
  fi

  export MORPHGRID_KALDI="${KALDI_ROOT:-$MORPHGRID_TOOLS/kaldi}"
  [[ $MORPHGRID_KALDI == /* ]] || MORPHGRID_KALDI=$PWD/$MORPHGRID_KALDI
  if [[ -d $MORPHGRID_KALDI/src/gmmbin ]]; then
    for folder in "$MORPHGRID_KALDI"/src/*bin "$MORPHGRID_KALDI/tools/openfst/bin"; do
      _morphgrid_prepend "$folder"
    done
  else
    _morphgrid_prepend "$MORPHGRID_KALDI/bin"
  fi
  # This goes first on PATH, because a conda prefix may have a Python of its own.
  if [[ -n ${MORPHGRID_DEFAULT_PYTHON:-} ]]; then
    _morphgrid_prepend "${MORPHGRID_PYTHON%/*}"
  fi
  export PATH
}

_morphgrid_path "${BASH_SOURCE[0]:-$0}"
unset -f _morphgrid_path _morphgrid_prepend
