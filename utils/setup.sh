#!/usr/bin/env bash
# Installs what is missing or out of date: a private Python environment and Kaldi. Needs no root.
# path.sh decides where they go. Each folder gets a stamp, written last, that says what it was built from.
set -euo pipefail

fail() {
  echo "setup: $2" >&2
  exit "$1"
}

extra=''
case "$*" in
  '') ;;
  --neural) extra='[neural]' ;;
  --test) extra='[neural,test]' ;;
  *) fail 2 "usage: $0 [--neural | --test]   (--neural adds PyTorch; --test adds that, pytest, the linters and sclite)" ;;
esac

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
user_path=$PATH
# shellcheck source=path.sh
. "$root/path.sh"
if [[ -n ${KALDI_ROOT:-} ]]; then
  for program in gmm-est fstcompile; do
    [[ $(command -v "$program") == "$MORPHGRID_KALDI"/* ]] ||
      fail 2 "KALDI_ROOT=$KALDI_ROOT has no $program. Name a built Kaldi or its conda prefix, or unset it."
  done
fi
PATH=$user_path
tools=$MORPHGRID_TOOLS python=$MORPHGRID_PYTHON venv=$MORPHGRID_TOOLS/python log=$MORPHGRID_TOOLS/setup.log
own_python=${MORPHGRID_DEFAULT_PYTHON:-}

if [[ -n $own_python ]]; then
  [[ -f $root/pyproject.toml ]] || fail 2 "this is an installed copy; start it with: morphgrid run"
  python_stamp=$venv$'\n'$(<"$root/pyproject.toml")$'\n'$(<"$root/conf/constraints.txt")
else
  command -v "$python" >/dev/null || fail 2 "MORPHGRID_PYTHON=$python is not a program. Correct or unset it."
fi
conda_stamp=$tools$'\n'$(<"$root/conf/conda-specs.txt")

stamp() { [[ ! -f $1 ]] || printf %s "$(<"$1")"; }

# Succeeds if the environment is complete, has not been moved, and still runs on the interpreter that made it.
# A system upgrade can replace that interpreter.
venv_is_sound() {
  [[ $(stamp "$venv/.stamp") == "$venv"$'\n'* && $python -ef $(stamp "$venv/.interpreter") ]]
}

find_stale() {
  stale_python='' stale_conda=''
  if [[ -n $own_python ]] && ! { venv_is_sound && [[ $(stamp "$venv/.stamp$extra") == "$python_stamp" ]]; }; then
    stale_python=yes
  fi
  if [[ -z ${KALDI_ROOT:-} && $(stamp "$tools/kaldi/.stamp") != "$conda_stamp" ]]; then
    stale_conda+=' kaldi'
  fi
  if [[ $extra == *test* && $(stamp "$tools/sctk/.stamp") != "$conda_stamp" ]]; then
    stale_conda+=' sctk'
  fi
  [[ -n $stale_python$stale_conda ]]
}

# The pinned packages have binaries only for these systems and interpreters.
check_system() {
  local system libc
  system=$(uname -sm)
  libc=$(getconf GNU_LIBC_VERSION 2>/dev/null) || libc='no glibc'
  [[ $system == 'Linux x86_64' && $libc =~ ^glibc\ 2\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 28)) && return
  fail 2 "morphgrid needs Linux on x86-64 with glibc 2.28 or newer, and this is $system with $libc. \
Use another machine or a container, or see 'Other systems' in docs/installation.md."
}

find_base_python() {
  local name found check='import os, sys
if sys.implementation.name != "cpython" or "t" in sys.abiflags or not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(1)
print(os.path.realpath(sys.executable))'
  for name in python3 python3.{11..14} /usr/bin/python3; do
    "$name" -c "$check" 2>/dev/null && return
  done
  found=$(python3 -VV 2>&1) || found=missing
  fail 2 "morphgrid needs CPython 3.11 to 3.14, not free-threaded, and python3 is ${found%% (*}. \
Put one on PATH as python3, or under a name like python3.12."
}

# Take the lock on $tools. With flock it belongs to the open file, so it ends with this script and its children,
# however they end. Without flock, the lock is a folder, which a killed set-up leaves behind.
take_lock() {
  local status=0 lock='import fcntl, sys
try:
    fcntl.flock(9, fcntl.LOCK_EX | fcntl.LOCK_NB * (len(sys.argv) > 1))
except OSError as error:
    sys.exit(3 if isinstance(error, BlockingIOError) else 4)'
  exec 9>"$tools/.lock"
  "$base" -c "$lock" at-once || status=$?
  if ((status == 3)); then
    echo "setup: waiting for another set-up of $tools" >&2
    "$base" -c "$lock"
  elif ((status)); then
    mkdir "$tools/.busy" 2>/dev/null || fail 2 "another set-up is using $tools, or one was killed: this file \
system has no flock to tell which. Run this again when it has ended. If none is running, remove $tools/.busy"
    busy=$tools/.busy
  fi
}

# Background jobs ignore Ctrl-C, so they are killed here.
finish() {
  jobs -p | xargs kill 2>/dev/null || true
  wait
  [[ -z $busy ]] || rmdir "$busy"
}

step_failed() {
  tail -n 12 "$2" | sed 's/^/  | /' >&2
  fail 1 "could not $1. The log is $2"
}

get_pip() {
  "$python" -m ensurepip && return
  "$base" -m pip --python "$python" install pip && return
  bash "$root/utils/download_deb.sh" python3-pip-whl "$venv/seed" &&
    dpkg-deb --extract "$venv"/seed/*.deb "$venv/seed" &&
    set -- "$venv"/seed/usr/share/python-wheels/pip-*.whl &&
    "$python" "$1/pip" install --no-index "$1" &&
    rm -r "$venv/seed"
}

# Where Python may not store byte code (PYTHONDONTWRITEBYTECODE, or another user's tools/), every command and task
# would compile all that it imports. pip would do this on one core, and include large parts that we never import.
# Some packages ship files that are not valid Python, so a failure is ignored.
compile_modules() {
  "$python" -P -m compileall -q -j 0 -x 'site-packages/(.*/tests|transformers/models/[^/]+)/' \
    "$venv/lib" "$root/python" >>"$log" 2>&1 || true
}

pip_install() {
  (cd "$root" && "$python" -m pip install --no-compile --prefer-binary -c conf/constraints.txt "$@") >>"$log" 2>&1 ||
    step_failed "install the Python packages" "$log"
}

find_stale || exit 0
check_system

base=$python
[[ -z $own_python ]] || base=$(find_base_python)
{ mkdir -p "$tools" && [[ -w $tools ]]; } 2>/dev/null || fail 2 "cannot write to $tools."

exec </dev/null
busy=''
trap finish EXIT
take_lock
find_stale || exit 0

export PIP_USER=0 PIP_NO_INPUT=1 PIP_DISABLE_PIP_VERSION_CHECK=1
: >"$log"

if [[ -n $stale_python ]]; then
  unset PYTHONPATH
  echo "setup: installing Python packages in $venv" >&2
  if venv_is_sound; then
    # Adding an extra leaves the rest valid, even if it fails. New pins also apply to installed extras.
    if [[ $(stamp "$venv/.stamp") != "$python_stamp" ]]; then
      if [[ -z $extra ]] && compgen -G "$venv/.stamp?neural*" >/dev/null; then extra='[neural]'; fi
      rm -f "$venv"/.stamp*
    fi
  else
    rm -rf "$venv/.stamp" "$venv"
    { "$base" -m venv --without-pip "$venv" && get_pip; } >>"$log" 2>&1 ||
      step_failed "make a Python environment with pip (install python3-venv or pip)" "$log"
    echo "$base" >"$venv/.interpreter"
  fi
  # Install the conda client first, so that Kaldi can download while pip does the rest.
  [[ -z $stale_conda ]] || pip_install py-rattler
fi

installers=()
for group in $stale_conda; do
  echo "setup: installing $group in $tools/$group" >&2
  rm -f "$tools/$group/.stamp"
  "$python" "$root/utils/install_conda.py" "$root/conf/conda-specs.txt" "$tools/$group" >"$tools/$group.log" 2>&1 &
  installers+=("$group:$!")
done

if [[ -n $stale_python ]]; then
  pip_install --editable ".$extra"
  compile_modules
  echo "$python_stamp" | tee "$venv/.stamp$extra" >"$venv/.stamp"
fi

for installer in ${installers[@]+"${installers[@]}"}; do
  group=${installer%:*}
  wait "${installer#*:}" || step_failed "install $group from conda-forge" "$tools/$group.log"
  echo "$conda_stamp" >"$tools/$group/.stamp"
done
echo "setup: done in $SECONDS s" >&2
