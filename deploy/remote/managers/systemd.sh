# shellcheck shell=bash disable=SC2034,SC2154
# A system service under its own user. The paths are the ones that the units name.

bin=/usr/local/bin
config=/etc/webnovel/webnovel.toml
default_root=/var/lib/webnovel
snapshots=/var/lib/webnovel-backups/before-upgrade
PATH=$PATH:/usr/sbin:/sbin

as_server() {
  runuser -u webnovel -- "$@"
}

prepare() {
  [[ ${want_root:-$default_root} == "$default_root" ]] ||
    die "the unit may write only to $default_root; docs/operations/deploy.md says how to move the library"
  id webnovel &>/dev/null ||
    useradd --system --user-group --home-dir "$default_root" --shell /bin/false webnovel
  install -d -m 755 "${config%/*}"
  install -d -m 700 -o webnovel -g webnovel "$default_root" "${snapshots%/*}"
}

place_service() {
  local unit
  chgrp webnovel "$config"
  chmod g+r "$config"
  for unit in "$stage"/systemd/*; do
    place 644 "/etc/systemd/system/${unit##*/}" <"$unit"
  done
}

start() {
  # Without --no-block, systemd's own time limit would stand in for --wait.
  systemctl daemon-reload && systemctl start --no-block webnoveld
}

stop() {
  [[ ! -e /etc/systemd/system/webnoveld.service ]] || systemctl stop webnoveld
}

server_pid() {
  # It is active only once it has told systemd that it is ready.
  systemctl is-active --quiet webnoveld && systemctl show --property MainPID --value webnoveld
}

recent_logs() {
  journalctl --unit webnoveld --lines 10 --no-pager
}

finish() {
  systemctl enable --quiet webnoveld
  systemctl enable --quiet --now webnoveld-backup.timer
}
