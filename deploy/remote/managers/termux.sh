# shellcheck shell=bash disable=SC2034,SC2154
# Termux: two runit services under termux-services, and a script for Termux:Boot.

bin=$PREFIX/bin
config=$HOME/.config/webnovel/webnovel.toml
default_root=$HOME/.local/share/webnovel
snapshots=$HOME/.local/share/webnovel-before-upgrade
services=$PREFIX/var/service
logs=$PREFIX/var/log/sv
boot=$HOME/.termux/boot/webnoveld

as_server() {
  "$@"
}

prepare() {
  mkdir -p "$services"
}

# place_script TEMPLATE PATH. Android has no /bin/sh, and runit passes on no dependable variables.
place_script() {
  place 700 "$2" < <(
    printf '#!%s/bin/sh\n' "$PREFIX"
    sed -e 1d -e "s|@PREFIX@|$(escaped "$PREFIX")|g" -e "s|@HOME@|$(escaped "$HOME")|g" \
      "$stage/termux/$1"
  )
}

# For sed's replacement text, which lands between single quotes in the script.
escaped() {
  sed -e "s/'/'\\\\''/g" -e 's/[\&|]/\\&/g' <<<"$1"
}

place_service() {
  local name
  for name in webnoveld webnoveld-backup; do
    if [[ ! -d $services/$name ]]; then
      # runsv looks for log/ only once, so the folder must appear whole, and held down.
      mkdir -p "$services/.$name/log"
      touch "$services/.$name/down" "$services/.$name/log/down"
      mv "$services/.$name" "$services/$name"
      new_folders+=("$services/$name")
    fi
    mkdir -p "$logs/$name"
    [[ -e $logs/$name/config ]] || cp "$stage/termux/svlogd.config" "$logs/$name/config"
    place_script "$name.run" "$services/$name/run"
    place_script log.run "$services/$name/log/run"
  done
  place_script boot "$boot"
}

# bring_up NAME
bring_up() {
  # runsvdir looks for new services every five seconds.
  local deadline=$((SECONDS + 30))
  until sv up "$services/$1/log" "$services/$1" &>/dev/null; do
    ((SECONDS < deadline)) || { warn "runit is not supervising $1; restart Termux" && return 1; }
    sleep 0.2
  done
}

start() {
  # Straight after termux-services is installed, nothing has started runsvdir yet.
  "$boot" </dev/null >/dev/null
  bring_up webnoveld
}

stop() {
  sv status "$services/webnoveld" &>/dev/null || return 0
  # force-stop reports failure when it had to kill, which is a stop all the same.
  sv -w 30 force-stop "$services/webnoveld" >/dev/null || true
  # After a crash runsv sleeps for a second before it reads the order, and until it has,
  # `sv up` sends nothing, since the service still seems to be wanted up.
  local deadline=$((SECONDS + 10))
  while [[ $(sv status "$services/webnoveld") == *"want up"* ]] && ((SECONDS < deadline)); do
    sleep 0.2
  done
}

server_pid() {
  cat "$services/webnoveld/supervise/pid"
}

recent_logs() {
  tail -n 10 "$logs/webnoveld/current"
}

finish() {
  rm -f "$services"/{webnoveld,webnoveld-backup}/{down,log/down}
  bring_up webnoveld-backup
  [[ -w $HOME/storage/shared/webnovel-backups ]] ||
    say "Daily backups are in ~/.local/share/webnovel-backups. Removing Termux removes them too, so copy them elsewhere."
  say "To survive a reboot, install Termux:Boot, open it once, and exempt both apps from battery saving."
}
