# shellcheck shell=bash
# docs/operations/unattended.md, with tests/recipes/agent in place of both models.
source tests/recipes/common.sh

port=$(free_port)
mkdir -p ~/.config/webnovel
echo "root = \"$work/books\"" >~/.config/webnovel/webnovel.toml
serve "$work/books" "$port"
follow unattended "Set up" 1
mapfile -t tokens < <(grep '^wn_' output)
roles=(writer reviewer)
for index in 0 1; do
  role=${roles[index]}
  [[ -s skills/webnovel-$role/SKILL.md ]] || fail "the $role has no skill"
  printf '#!/bin/sh\nexec "%s" %s %s\n' "$checkout/tests/recipes/agent" "$role" "${tokens[index]}" >~/.local/bin/"run-$role"
done
block unattended "Each day" 1 >~/.local/bin/write-daily
chmod +x ~/.local/bin/{write-daily,run-*}
shellcheck ~/.local/bin/write-daily

# day STATUS CHAPTERS RUNS [NAME=VALUE...]
day() {
  local status=0
  : >runs
  as_cron unattended "Each day" 2 SERVER="http://127.0.0.1:$port" RUNS="$work/runs" "${@:4}" || status=1
  same "the day's status, chapters and runs" \
    "$status $(webnovelctl call status --json | jq .chapters) $(wc -l <runs)" "$1 $2 $3"
}

webnovelctl call init '{"bookId": "night-passage", "targetChapters": 5, "options": {"report_every": 3}}' >output
day 0 2 6
same "the turns" "$(xargs <runs)" "writer reviewer writer writer reviewer writer"
ok "two chapters in a day, by turns"

day 1 2 6 VERDICT=false
printed "needs you"
day 1 2 0
webnovelctl call next '{"action": "advance", "chapter": 3, "text": "It will do."}' >output
day 0 4 5
ok "three failed reviews wait for the author, and the next day goes on through a report"

day 1 4 1 SERVER="http://127.0.0.1:$port/nowhere"
day 1 4 0 WEBNOVEL_ROOT="$work/mistyped"
printed book_not_found
flock ~/.write-daily.lock sh -c 'touch held; until [ -e released ]; do sleep 0.1; done' &
eventually test -e held
day 1 4 0
touch released
wait $!
mv ~/.local/bin/run-writer .
# shellcheck disable=SC2016
printf '#!/bin/sh\necho idle >>"$RUNS"\n' | install /dev/stdin ~/.local/bin/run-writer
day 1 4 20
printed "after 20 runs"
mv run-writer ~/.local/bin
ok "a failing agent, a wrong library, a day still running and an idle agent each fail the day"

day 0 5 4
printed "is finished"
day 0 5 0
ok "a finished book runs no agent"
