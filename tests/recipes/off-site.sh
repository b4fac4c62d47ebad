# shellcheck shell=bash disable=SC2153
# docs/operations/backups.md and deploy/off-site, with a repository in a local folder.
source tests/recipes/common.sh

block backups "Setting up off-site copies" 1 | sed "s|\(RESTIC_REPOSITORY=\).*|\1$work/repository|" >~/.off-site.env
# shellcheck source=/dev/null
source ~/.off-site.env
WEBNOVEL_PORT=$(free_port)
export WEBNOVEL_PORT
serve "$WEBNOVEL_ROOT" "$WEBNOVEL_PORT"
url=http://127.0.0.1:$WEBNOVEL_PORT/mcp/$(new_tenant "$WEBNOVEL_ROOT" lin)
call "$url" init '{"bookId": "tide", "title": "Tide Tables"}' >/dev/null
webnovelctl demo >output
webnovelctl export demo --out demo-before.txt >output

snapshots() {
  restic snapshots --json | jq length
}

keep_writing "$url"
(cd "$checkout" && follow backups "Setting up off-site copies" 2)
before=$(acknowledged)
as_cron backups "Setting up off-site copies" 3
same "what cron would mail" "$(<output)" ""
writes_go_on
stop_writing
follow backups "Keeping and checking snapshots" 1
same "the number of snapshots" "$(snapshots)" 2
restic ls latest >output
printed /.server/accounts.sqlite
if grep -E '/cache/|first-tokens|calls\.sqlite' output; then fail "the snapshot holds what it should leave out"; fi
ok "two copies during writes"

if as_cron backups "Setting up off-site copies" 3 TMPDIR="$work/missing"; then fail "a copy with no room succeeded"; fi
if WEBNOVEL_ROOT=$work/mistyped webnovel-off-site &>output; then fail "a copy of no library succeeded"; fi
same "the number of snapshots" "$(snapshots)" 2
ok "a copy that fails says so, and makes no snapshot"

webnovelctl stop >output
mv "$WEBNOVEL_ROOT" lost
follow backups "Restoring a library from a snapshot" 1
restored=$(chapters_at "$url")
((restored >= before)) || fail "$before chapters were acknowledged before the copy, and it has $restored"
has_chapters "$WEBNOVEL_ROOT" "$restored"
webnovelctl export demo --out demo-after.txt >output
cmp demo-before.txt demo-after.txt
ok "the library comes back, with its token and $restored chapters"

commit "$url" $((restored + 1))
follow backups "Restoring one book from a snapshot" 1 2
same "the restored book's chapters" "$(chapters_at "$url")" "$restored"
commit "$url" $((restored + 1))
has_chapters "$WEBNOVEL_ROOT" $((restored + 1))
webnovelctl doctor --tenant lin >output
ok "one book comes back under a running server, and can be written to"

# Two of one day long ago, from different paths as the script's are.
for hour in 01 02; do
  mkdir "$hour" && echo "$hour" >"$hour/file"
  restic backup --tag webnovel --time "2020-01-01 $hour:00:00" "$hour" >output
done
webnovel-off-site &>output
same "the old snapshots" "$(restic snapshots --json | jq -r '.[].time | select(startswith("2020"))[11:13]')" 02
same "the number of snapshots" "$(snapshots)" 4
ok "old snapshots are thinned out, and recent ones kept"

tagged() {
  restic snapshots --tag "$1" --json | jq length
}

pinned=$(tagged last-copy)
chain=$WEBNOVEL_ROOT/lin/tide/.webnovel/chain/000001.jsonl
sed -i '0,/lamps/s//lumps/' "$chain"
for run in 1 2; do
  if webnovel-off-site &>output; then fail "a copy of a damaged book succeeded"; fi
  printed "DAMAGED: lin/tide"
  same "the damaged snapshots" "$(tagged damaged)" "$run"
  same "the snapshots kept for good" "$(tagged last-copy)" $((pinned + 1))
done
webnovelctl doctor --tenant lin tide --repair >output
webnovel-off-site &>output
same "the snapshots kept for good" "$(tagged last-copy)" $((pinned + 1))
ok "a damaged book is named and copied, and its last sound snapshot is kept"

webnovelctl clean --force demo >output
webnovel-off-site &>output
printed /default/demo/
same "the snapshots kept for good" "$(tagged last-copy)" $((pinned + 2))
ok "the last snapshot of a book that is gone is kept"
