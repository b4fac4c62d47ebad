# shellcheck shell=bash
# The system-wide install, with a stand-in for systemctl. It runs in a mount namespace of its own,
# where everything that the install writes to is private and vanishes afterwards.
if [[ ${1-} != inside ]]; then
  if ((EUID == 0)) && unshare --mount true 2>/dev/null; then
    exec unshare --mount --propagation private bash "$0" inside
  fi
  echo "skip systemd: it needs root and a mount namespace"
  exit
fi
source tests/deploy/common.sh

mkdir "$work/etc" "$work/bin"
mount --no-mtab -t tmpfs none "$work/etc"
mkdir "$work"/etc/{upper,work}
if ! mount --no-mtab -t overlay -o "lowerdir=/etc,upperdir=$work/etc/upper,workdir=$work/etc/work" none /etc; then
  echo "skip systemd: it needs overlayfs"
  exit
fi
for folder in /run /var/lib /var/log /usr/local/bin; do
  mount --no-mtab -t tmpfs -o mode=755 none "$folder"
done
mkdir -p /run/sshd /run/systemd/system
cp "$stand_ins/systemctl" "$work/bin"
ln -s /bin/true "$work/bin/journalctl"

stop_services() {
  "$work/bin/systemctl" stop webnoveld
}

start_sshd "PATH=$work/bin:$PATH"
deploy --binaries "$scratch/old"
write_book /var/lib/webnovel
serves "$old"
same "the server's user" "$(ps -o user= -p "$(</run/webnoveld.pid)")" webnovel
same "the configuration's mode" "$(stat -c '%a %U:%G' /etc/webnovel/webnovel.toml)" "640 root:webnovel"
same "what is enabled" "$(xargs </run/enabled)" "webnoveld webnoveld-backup.timer"
ok "install under its own user"

deploy --binaries "$scratch/new"
serves "$new"
refused "rolled back to $new" --binaries "$scratch/crashing" --wait 2
serves "$new"
same "files of other users" "$(find /var/lib/webnovel* ! -user webnovel)" ""
ok "upgrade, and rollback"

read -ra backup < <(sed -n 's/^ExecStart=//p' /etc/systemd/system/webnoveld-backup.service)
runuser -u webnovel -- env -C / "${backup[@]}" &>"$work/output"
tar -tzf /var/lib/webnovel-backups/webnovel-*.tar.gz >"$work/output"
printed tide
ok "the backup unit's command"
