# shellcheck shell=bash disable=SC2034,SC2154
# Linux without systemd or without root: everything under the home, and webnovelctl runs the server.

bin=$HOME/.local/bin
config=$HOME/.config/webnovel/webnovel.toml
default_root=$HOME/.local/share/webnovel
snapshots=$HOME/.local/share/webnovel-before-upgrade

as_server() {
  "$@"
}

prepare() {
  :
}

place_service() {
  :
}

start() {
  ctl start </dev/null >/dev/null
}

stop() {
  [[ -n $(server_pid) ]] || return 0
  ctl stop >/dev/null
}

server_pid() {
  [[ -e $config && $(ctl status --json 2>/dev/null) =~ \"pid\":\ *([0-9]+) ]] || return 0
  printf '%s\n' "${BASH_REMATCH[1]}"
}

recent_logs() {
  ctl logs | tail -n 10
}

finish() {
  say "Nothing restarts it after a crash or a reboot, or backs it up daily: see docs/operations/deploy.md."
}
