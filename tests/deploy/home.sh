# shellcheck shell=bash
# Linux without systemd: install, upgrade, and upgrades that fail.
source tests/deploy/common.sh

HOME="$work/an author's home"
mkdir "$HOME"
config=$HOME/.config/webnovel/webnovel.toml
# shellcheck disable=SC2016
root=$HOME/'书 "a" $(touch pwned) `touch pwned`; \n & *'

ctl() {
  "$HOME/.local/bin/webnovelctl" --config "$config" "$@"
}

stop_services() {
  ctl stop
}

pid() {
  ctl status --json | jq -er .pid
}

start_sshd "PATH=$PATH"
if deploy/deploy --binaries "$scratch/old" 2>"$work/output"; then fail "it has a default host"; fi
printed "name the host"
refused "--port takes" --home --binaries "$scratch/old" --port '1; true'
refused "the install was undone" --home --binaries "$scratch/crashing" --wait 2
same "what is left" "$(find "$HOME/.local/bin" "$HOME/.config" -type f)" ""
ok "wrong usage is refused, and a failed first install is undone"

# Another copy of the same version answers on the port: that must not pass for success.
"$scratch/old/webnoveld" --root "$work/other" --bind 127.0.0.1 --port "$port" &>/dev/null &
children+=($!)
eventually served_version
refused "already answers" --home --binaries "$scratch/old"
kill "${children[-1]}"
wait "${children[-1]}"
unset 'children[-1]'
ok "another server on the port is not taken for the new one"

deploy --home --binaries "$scratch/old" --root "$root"
write_book "$root"
serves "$old"
printed "http://127.0.0.1:$port/mcp"
printed "********"
if grep -qF -- "${token: -16}" "$work/output"; then fail "the token was printed"; fi
same "what the odd path ran" "$(find "$work" -name pwned)" ""
ok "install, with odd characters in the paths and the token masked"

# As an author might leave it: a comment, another spelling, a key gone, and no last newline.
edited="# mine"$'\n'"$(sed -e /^bind/d -e s/^port/PORT/ "$config")"$'\nlog = "debug"'
printf %s "$edited" >"$config"
before=$(pid)
deploy --home --binaries "$scratch/new" --port "$(free_port)"
serves "$new"
[[ $(pid) != "$before" ]] || fail "the process is the old one"
printed "kept port = $port"
same "the configuration" "$(<"$config")" "$edited"$'\nbind = "127.0.0.1"'
tar -tzf "$HOME"/.local/share/webnovel-before-upgrade/webnovel-*.tar.gz >"$work/output"
printed tide
ok "upgrade: a backup, a new process, and only the missing key added"

before=$(pid)
refused "nothing was changed" --home --binaries "$scratch/foreign"
same "the process" "$(pid)" "$before"
ok "programs for another machine are refused, and the server is not disturbed"

refused "rolled back to $new" --home --binaries "$scratch/crashing" --wait 2
printed "crashed on purpose"
serves "$new"
cmp "$HOME/.local/bin/webnoveld" "$scratch/new/webnoveld"
cmp "$HOME/.local/bin/webnovelctl" "$scratch/new/webnovelctl"
same "what is left" "$(find "$HOME" -name '.webnovel-deploy*' -o -name '*.previous')" ""
ok "an upgrade that crashes is rolled back"
