# shellcheck shell=bash disable=SC2154
# Telling whether the server that answers is the one that was just started.

# origin ADDRESS
origin() {
  local address=$1
  [[ $address != *:* ]] || address="[$address]"
  printf 'http://%s:%s\n' "$address" "$(setting port || echo 8400)"
}

health() {
  local address
  address=$(setting bind) || address=127.0.0.1
  case $address in
    0.0.0.0 | localhost) address=127.0.0.1 ;;
    ::) address=::1 ;;
  esac
  curl -q --silent --fail --globoff --noproxy '*' --max-time 5 "$(origin "$address")/health"
}

# answers VERSION STARTED: it is healthy, has that version, and is no older than the start.
answers() {
  local reply
  reply=$(health) && [[ $reply == *"\"version\":\"$1\""* && $reply =~ \"uptimeSec\":([0-9]+) ]] &&
    ((BASH_REMATCH[1] <= SECONDS - $2 + 1))
}

# start_and_confirm VERSION
start_and_confirm() {
  local started=$SECONDS pid
  if health >/dev/null; then
    warn "a server that this script does not manage already answers on port $(setting port)"
    return 1
  fi
  start || return 1
  while ((SECONDS - started <= patience)); do
    # A supervisor hides a server that keeps crashing, so one process must answer twice.
    if pid=$(server_pid) && [[ $pid == [1-9]* ]] && answers "$1" "$started"; then
      sleep 2
      [[ $(server_pid) == "$pid" ]] && answers "$1" "$started" && return 0
    fi
    sleep 0.2
  done
  warn "/health did not confirm version $1 within $patience seconds"
  return 1
}
