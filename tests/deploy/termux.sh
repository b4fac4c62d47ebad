# shellcheck shell=bash
# Termux, as a PREFIX with real runit and stand-ins for Termux's own commands and for cargo.
source tests/deploy/common.sh

HOME="$work/Li's home & more"
export PREFIX=$work/usr
service=$PREFIX/var/service/webnoveld
backups=$HOME/.local/share/webnovel-backups
mkdir -p "$PREFIX"/{bin,etc/profile.d} "$HOME/storage/shared"
ln -s /bin/sh "$PREFIX/bin/sh"
cp "$stand_ins"/{termux-wake-lock,cargo} "$PREFIX/bin"
cp "$stand_ins/start-services.sh" "$PREFIX/etc/profile.d"
PATH=$PREFIX/bin:$PATH

# Ends runit and all below it, as switching the phone off does.
stop_services() {
  local supervisor pids
  supervisor=$(<"$PREFIX/runsvdir.pid")
  mapfile -t pids < <(ps -o pid= --ppid "$supervisor" | tr -d ' ')
  kill -HUP "$supervisor"
  for pid in "$supervisor" "${pids[@]}"; do eventually is_gone "$pid"; done
  rm "$PREFIX/runsvdir.pid" "$PREFIX/wake-lock"
}

is_gone() {
  [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

ctl() {
  "$PREFIX/bin/webnovelctl" "$@"
}

archives() {
  compgen -G "$backups/webnovel-*.tar.gz"
}

backup_is_asleep() {
  [[ $(ps -o comm= -p "$(<"$service-backup/supervise/pid")") == sleep ]]
}

# Stands in for the hour passing.
wake_backup() {
  local before
  before=$(<"$service-backup/supervise/pid")
  sv term "$service-backup"
  eventually is_gone "$before"
  eventually backup_is_asleep
}

start_sshd "PREFIX=$PREFIX" "PATH=$PATH" "BUILT=$scratch/old"
deploy --build
write_book "$HOME/.local/share/webnovel"
serves "$old"
same "the manager" "$(ctl status --json | jq -r .manager)" runit
ok "install from source, as a runit service that webnovelctl finds"

before=$(<"$service/supervise/pid")
kill -KILL "$before"
eventually is_gone "$before"
eventually served_version
serves "$old"
ok "killed and back"

before=$(<"$service/supervise/pid")
ctl restart &>"$work/output"
serves "$old"
eventually is_gone "$before"
same "the process" "$(ctl status --json | jq -r .pid)" "$(<"$service/supervise/pid")"
ctl logs &>"$work/output"
printed listening
ok "webnovelctl restarts it through runit, and reads its log"

# Whatever the service writes reaches svlogd through this pipe.
seq 1200000 >"/proc/$(<"$service/supervise/pid")/fd/1"
eventually grep -q 1200000 "$PREFIX/var/log/sv/webnoveld/current"
same "the number of old logs" "$(find "$PREFIX/var/log/sv/webnoveld" -name '@*' | wc -l)" 5
ok "logs are rotated"

eventually backup_is_asleep
first=$(archives)
wake_backup
same "the list of backups" "$(archives)" "$first"
touch -d '25 hours ago' "$first"
wake_backup
same "the number of backups" "$(archives | wc -l)" 2
tar -tzf "$(archives | grep -vxF "$first")" >"$work/output"
printed tide
same "what shared storage has" "$(ls -A "$HOME/storage/shared")" ""
backups=$HOME/storage/shared/webnovel-backups
mkdir "$backups"
wake_backup
same "the number of shared backups" "$(archives | wc -l)" 1
ok "one backup a day, in shared storage only once its folder is made"

deploy --binaries "$scratch/new"
serves "$new"
refused "rolled back to $new" --binaries "$scratch/crashing" --wait 2
serves "$new"
refused "did not confirm version" --binaries "$scratch/mislabelled" --wait 2
serves "$new"
ok "upgrade; a crash and a wrong version are rolled back"

stop_services
if served_version &>/dev/null; then fail "it outlived runit"; fi
same "the boot folder" "$(ls "$HOME/.termux/boot")" webnoveld
env -u PREFIX "$HOME/.termux/boot/webnoveld"
eventually served_version
serves "$new"
[[ -e $PREFIX/wake-lock ]] || fail "no wake lock was taken"
ok "the boot script takes the wake lock and starts it"
