# shellcheck shell=bash
# The units, as far as they can be checked with no systemd running.
source tests/deploy/common.sh

# verify wants the programs to exist.
for unit in systemd/*; do
  sed "s|/usr/local/bin|$scratch/old|" "$unit" >"$work/${unit##*/}"
done
# It exits with 0 after a misspelt setting, so any mention of our units counts as a failure.
systemd-analyze verify "$work"/*.{service,timer} &>"$work/output"
if grep -q webnoveld "$work/output"; then fail "systemd-analyze verify has complaints"; fi
ok "systemd-analyze verify"

systemd-analyze security --offline=yes --threshold=20 "$work"/*.service &>"$work/output"
ok "exposure is at most 2.0 of 10"
