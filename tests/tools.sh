# shellcheck shell=bash
# Programs that a suite's `setup` needs and that PyPI does not carry. Source it from the root.

tools=${HOLDSHORT_TEST_TOOLS:?run this through tests/run}

# need PROGRAM PACKAGE WHAT CHECK...
# Unless CHECK passes with what is on PATH, installs conda-forge's PACKAGE among the test tools.
need() {
  local program=$1 package=$2 what=$3
  shift 3
  if "$@" &>/dev/null; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "These tests need $what. Put it on PATH as '$program', or install micromamba," \
      "with which they will fetch it from conda-forge." >&2
    exit 1
  fi
  local prefix=$tools/conda/$program
  if [[ ! -x $prefix/bin/$program ]]; then
    echo "Installing $what from conda-forge"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package"
  fi
  # Only this one program: its package's other programs must not shadow the machine's.
  mkdir -p "$tools/bin"
  ln -sf "$prefix/bin/$program" "$tools/bin/$program"
  hash -r
  "$@" >/dev/null
}
