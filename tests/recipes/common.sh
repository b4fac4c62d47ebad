# shellcheck shell=bash disable=SC2154
# What every recipe shares: a scratch home, servers, the manual's commands, and assertions.
set -euo pipefail
shopt -s inherit_errexit
source tests/assertions.sh
source tests/recipes/client.sh

checkout=$PWD
scenario=$(basename "$0" .sh)
work=$scratch/$scenario
export HOME=$work/home WEBNOVEL_BIND=127.0.0.1
mkdir -p "$HOME/.local/bin"
ln -s "$built"/webnovel{d,ctl} "$HOME/.local/bin"
PATH=$HOME/.local/bin:$PATH
cd "$work"
: >output
libraries=()

clean_up() {
  local status=$? library
  set +e
  ((status == 0)) || { echo "FAIL $scenario; the last output:" && cat "$work/output"; } >&2
  jobs -p | xargs -r kill 2>/dev/null
  for library in "${libraries[@]}"; do webnovelctl --root "$library" stop &>/dev/null; done
  wait
  exit "$status"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

# block PAGE HEADING N: the Nth fenced block under that heading of docs/operations/PAGE.md.
block() {
  awk -v heading="## $2" -v wanted="$3" '
    /^ *```/ { fenced = !fenced; count += fenced && within; next }
    !fenced && /^## / { within = $0 == heading }
    fenced && within && count == wanted { print; found = 1 }
    END { exit !found }' "$checkout/docs/operations/$1.md" || fail "docs/operations/$1.md has no block $3 under '$2'"
}

# follow PAGE HEADING N...: runs those blocks in one shell, and fails if any command of theirs does.
follow() {
  local number commands=
  for number in "${@:3}"; do commands+=$(block "$1" "$2" "$number")$'\n'; done
  # A failure early in an && list does not stop `bash -e`, so the list becomes separate commands.
  bash -e -o pipefail -c "${commands// &&$'\n'/$'\n'}" &>"$work/output"
}

# as_cron PAGE HEADING N [NAME=VALUE...]: runs that crontab line's command, in cron's bare environment.
as_cron() {
  local line
  line=$(block "$1" "$2" "$3")
  (cd && env -i HOME="$HOME" PATH=/usr/bin:/bin "${@:4}" sh -c "$(cut -d' ' -f6- <<<"$line")") &>"$work/output"
}

# serve LIBRARY PORT
serve() {
  libraries+=("$1")
  WEBNOVEL_PORT=$2 webnovelctl --root "$1" start &>"$work/output"
}

# new_tenant LIBRARY NAME: prints its writer token.
new_tenant() {
  webnovelctl --root "$1" tenant add "$2" --max-books 7 >/dev/null
  webnovelctl --root "$1" token create --tenant "$2" --json | jq -er .token
}

text_of() {
  echo "The tide turned, and Mara counted $1 lamps along the quay."
}

# commit URL CHAPTER
commit() {
  call "$1" commit "{\"bookId\": \"tide\", \"chapter\": $2, \"text\": \"$(text_of "$2")\"}" >/dev/null
}

chapters_at() {
  call "$1" status '{"bookId": "tide"}' | jq -e .chapters
}

# keep_writing URL: commits chapter after chapter, trying again when refused, until stop_writing.
keep_writing() {
  rm -f "$work/enough"
  chapters_at "$1" >"$work/acknowledged"
  while [[ ! -e $work/enough ]]; do
    local next=$(($(acknowledged) + 1))
    if commit "$1" "$next" 2>/dev/null; then echo "$next" >>"$work/acknowledged"; fi
    sleep 0.05
  done &
  writer=$!
  writes_go_on
}

acknowledged() {
  tail -n 1 "$work/acknowledged"
}

has_passed() {
  (($(acknowledged) > $1))
}

writes_go_on() {
  eventually has_passed $(($(acknowledged) + 2))
}

stop_writing() {
  touch "$work/enough"
  wait "$writer"
}

# has_chapters LIBRARY COUNT: lin's book has exactly the chapters up to that one, word for word.
has_chapters() {
  rm -f "$work/export.json"
  webnovelctl --root "$1" export tide --tenant lin --out "$work/export.json" &>"$work/output"
  same "the book's text" "$(jq -r '.chapters[].text | rtrimstr("\n")' "$work/export.json")" \
    "$(for chapter in $(seq "$2"); do text_of "$chapter"; done)"
}
