# shellcheck shell=bash
# The Python environment and tools that tests/run and .ci/run share. Source it from the root.

target=${CARGO_TARGET_DIR:-target}
mkdir -p "$target/test-tools/bin"
target=$(cd "$target" && pwd)
venv=$target/test-venv
export HOLDSHORT_TEST_TOOLS=$target/test-tools
export PATH=$venv/bin:$HOLDSHORT_TEST_TOOLS/bin:$PATH
# Without cached bytecode, each process that imports an SDK spends seconds compiling it.
unset PYTHONDONTWRITEBYTECODE

step() {
  printf '\n== %s (%d s)\n' "$1" "$SECONDS"
}

fail() {
  echo "$0: $1" >&2
  exit 1
}

# Starts a command that compiles, so that it has the processor while packages are downloaded.
in_background() {
  "$@" &
  background=$!
  trap 'kill "$background" 2>/dev/null' EXIT
}

wait_for_background() {
  [[ -n ${background:-} ]] || return 0
  trap - EXIT
  wait "$background"
}

# Installs what these files list and the machine lacks. Off Debian, a suite says what it needs.
install_debian_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  while read -r package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done < <(grep --no-filename --no-messages '^[a-z0-9]' "$@" | sort --unique)
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update --quiet &&
    "${as_root[@]}" apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
}

make_venv() {
  [[ ! -f $venv/made ]] || return 0
  rm -rf "$venv"
  local python=${PYTHON:-python3}
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "the tests need Python 3.11 or later; name one in PYTHON"
  "$python" -m venv "$venv" || fail "Python's venv module is missing; Debian has it in python3-venv"
  "$venv/bin/python" -m pip install --quiet "$(grep '^uv~' tests/requirements.txt)"
  touch "$venv/made"
}

# Runs `uv pip install` with the arguments after the first, unless that file is as it was last time.
install_once() {
  local file=$1 stamp
  shift
  make_venv
  stamp=$venv/installed-${file//\//-}
  if ! cmp -s "$file" "$stamp"; then
    "$venv/bin/python" -m uv pip install --quiet "$@"
    cp "$file" "$stamp"
  fi
}

install_python_packages() {
  install_once "$1" --requirement "$1"
}

install_python_client() {
  if [[ -f clients/python/pyproject.toml ]]; then
    install_once clients/python/pyproject.toml --editable clients/python
  fi
}
