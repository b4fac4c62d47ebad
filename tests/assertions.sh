# shellcheck shell=bash disable=SC2154
# For the scenarios in deploy/ and recipes/, which set `scenario` and `work`.

ok() {
  echo "ok   $scenario: $*"
}

fail() {
  echo "$scenario: $*" >&2
  exit 1
}

# same WHAT ACTUAL EXPECTED
same() {
  [[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

printed() {
  grep -qF -- "$1" "$work/output" || fail "the output lacks '$1'"
}

eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "timed out on: $*"
    sleep 0.1
  done
}

port_is_used() {
  grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") " /proc/net/tcp /proc/net/tcp6
}

# Below the range that the kernel hands out, so that no connection takes it in the meantime.
free_port() {
  local port
  while port=$((10000 + SRANDOM % 20000)) && port_is_used "$port"; do :; done
  echo "$port"
}
