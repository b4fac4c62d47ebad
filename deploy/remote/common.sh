# shellcheck shell=bash disable=SC2034,SC2154
# Messages, and the options that deploy/deploy sent. Needs $stage.

say() {
  printf '%s\n' "$*"
}

warn() {
  printf 'deploy: %s\n' "$*" >&2
}

die() {
  warn "$@"
  exit 1
}

for option in want_home want_bind want_port want_root want_url patience; do
  IFS= read -r -d '' "${option?}"
done <"$stage/options"

# A service does not see the login's variables, so they must not steer the checks on it either.
unset "${!WEBNOVEL_@}"
