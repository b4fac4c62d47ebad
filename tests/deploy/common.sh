# shellcheck shell=bash disable=SC2034,SC2154
# What every scenario shares: a scratch folder, an sshd of its own, and assertions.
set -euo pipefail
source tests/assertions.sh

scenario=$(basename "$0" .sh)
work=$scratch/$scenario
stand_ins=$PWD/tests/deploy/stand-ins
old=$(<"$scratch/old/version")
new=$(<"$scratch/new/version")
children=()
export HOME=$work/home
mkdir -p "$HOME"
: >"$work/output"

# A scenario redefines this to stop what is not its own child.
stop_services() {
  :
}

clean_up() {
  local status=$?
  set +e
  ((status == 0)) || { echo "FAIL $scenario; the last output:" && cat "$work/output"; } >&2
  stop_services &>/dev/null
  ((${#children[@]} == 0)) || kill "${children[@]}" 2>/dev/null
  wait
  exit "$status"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

port=$(free_port)

http() {
  curl -q --silent --show-error --noproxy '*' --max-time 20 "$@"
}

served_version() {
  http --fail "http://127.0.0.1:$port/health" | jq -er .version
}

# call URL TOOL ARGUMENTS [CURL_OPTION...]: prints the reply, and fails unless the tool succeeded.
call() {
  http --fail "$1" "${@:4}" -H 'Content-Type: application/json' \
    -H 'Accept: application/json, text/event-stream' \
    -d "$(jq -n --arg name "webnovel_$2" --argjson arguments "$3" \
      '{jsonrpc: "2.0", id: 1, method: "tools/call", params: {$name, $arguments}}')" |
    jq -er '.result | select(.isError | not) | .content[0].text'
}

# write_book ROOT: sets token to the first writer token, and starts a book with it.
write_book() {
  token=$(grep -om1 'wn_[^ ]*' "$1/.server/first-tokens.txt")
  call "http://127.0.0.1:$port/mcp/$token" init '{"bookId": "tide", "title": "Tide Tables"}' >/dev/null
}

# serves VERSION: that version is up, and still has the book and the token.
serves() {
  same "the version" "$(served_version)" "$1"
  [[ $(call "http://127.0.0.1:$port/mcp/$token" status '{"bookId": "tide"}') == *"Tide Tables"* ]] ||
    fail "the book is not served"
}

# start_sshd [NAME=VALUE...]: logins get these variables, and the scratch HOME.
start_sshd() {
  local ssh_port
  ssh_port=$(free_port)
  ssh-keygen -q -t ed25519 -N '' -f "$work/host_key"
  ssh-keygen -q -t ed25519 -N '' -f "$work/key"
  cat >"$work/sshd_config" <<CONFIG
ListenAddress 127.0.0.1:$ssh_port
HostKey $work/host_key
AuthorizedKeysFile $work/key.pub
AuthenticationMethods publickey
PidFile none
PermitUserRC no
StrictModes no
SetEnv$(printf ' "%s"' "HOME=$HOME" "$@")
CONFIG
  echo "[127.0.0.1]:$ssh_port $(<"$work/host_key.pub")" >"$work/known_hosts"
  cat >"$work/ssh_config" <<CONFIG
HostName 127.0.0.1
Port $ssh_port
IdentityFile $work/key
IdentityAgent none
UserKnownHostsFile $work/known_hosts
BatchMode yes
CONFIG
  "$(command -v sshd)" -D -f "$work/sshd_config" -E "$work/sshd.log" &
  children+=($!)
  eventually port_is_used "$ssh_port"
  same "the login's home" "$(ssh -F "$work/ssh_config" target 'cd && pwd')" "$HOME"
}

deploy() {
  timeout 150 deploy/deploy -F "$work/ssh_config" --bind 127.0.0.1 --port "$port" "$@" target \
    &>"$work/output"
}

# refused MESSAGE OPTION...: deploying fails, and says so.
refused() {
  if deploy "${@:2}"; then fail "deploy ${*:2} succeeded"; fi
  printed "$1"
}
