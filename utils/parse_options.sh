# shellcheck shell=bash
# Sourced by a step. `--some-name value` sets the variable some_name, which the step must have defined
# and named in $usage. Then as many arguments must remain as $usage has <names> on its first line.

refuse() {
  printf '%s: %s\n%s\n' "${0##*/}" "$1" "${usage:?}" >&2
  exit 2
}

while [[ ${1-} == --* ]]; do
  if [[ $1 == --help ]]; then
    printf '%s\n' "$usage"
    exit 0
  fi
  option=${1#--}
  [[ $usage == *"--$option "* && -v ${option//-/_} ]] || refuse "unknown option $1"
  (($# > 1)) || refuse "$1 needs a value"
  printf -v "${option//-/_}" %s "$2"
  shift 2
done

expected=${usage%%$'\n'*}
expected=${expected//[^<]/}
(($# == ${#expected})) || refuse "expected ${#expected} arguments, got $#"
