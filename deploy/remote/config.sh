# shellcheck shell=bash disable=SC2154
# Reading and extending the TOML file at $config, which is flat: one key on a line.

# Prints a key's value, or fails. Like the server, it takes PORT and webnovel_port for port.
setting() {
  local line
  [[ -e $config ]] || return 1
  line=$(grep -aiE -m1 "^("$'\xef\xbb\xbf'")?[[:space:]]*[\"']?(webnovel[_-])?$1[\"']?[[:space:]]*=" "$config") ||
    return 1
  local basic='^[[:space:]]*"(([^"\]|\\.)*)"' literal="^[[:space:]]*'([^']*)'" bare='[[:alnum:]]+'
  if [[ ${line#*=} =~ $basic ]]; then
    sed -E 's/\\(["\])/\1/g' <<<"${BASH_REMATCH[1]}"
  elif [[ ${line#*=} =~ $literal ]]; then
    printf '%s\n' "${BASH_REMATCH[1]}"
  elif [[ ${line#*=} =~ $bare ]]; then
    printf '%s\n' "${BASH_REMATCH[0]}"
  fi
}

# line_for KEY ASKED DEFAULT: prints the line to add, if the key is missing.
line_for() {
  local value
  if value=$(setting "$1"); then
    [[ -z $2 || $2 == "$value" ]] || warn "kept $1 = $value; to change it, edit $config"
  elif [[ $1 == port ]]; then
    printf 'port = %s\n' "${2:-$3}"
  else
    printf '%s = "%s"\n' "$1" "$(sed -E 's/["\]/\\&/g' <<<"${2:-$3}")"
  fi
}

add_missing_settings() {
  local missing present=''
  missing=$(
    line_for root "$want_root" "$default_root"
    line_for bind "$want_bind" 0.0.0.0
    line_for port "$want_port" 8400
  )
  [[ -n $missing ]] || return 0
  [[ ! -s $config ]] || present=$(<"$config")$'\n'
  place 640 "$config" <<<"$present$missing"
}
