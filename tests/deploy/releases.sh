# shellcheck shell=bash disable=SC2154
# Makes the releases that the scenarios deploy, in $scratch, from the programs in the folder given.
set -euo pipefail
cd "$scratch"
mkdir old new crashing mislabelled foreign
cp "$1"/{webnoveld,webnovelctl} old

# The same programs with the last digit of the version changed: a real upgrade, with no compiler.
old=$(old/webnoveld --version)
old=${old##* }
new=${old%?}$(((${old: -1} + 1) % 10))
for program in webnoveld webnovelctl; do
  perl -0777 -pe "s/\\Q$old\\E/$new/g" "old/$program" >"new/$program"
done
echo "$old" >old/version
echo "$new" >new/version

# These claim a third version. One crashes, and the other serves /health as the old version.
claimed=${old%?}$(((${old: -1} + 2) % 10))
perl -0777 -pe "s/\\Q$old\\E/$claimed/g" old/webnovelctl >crashing/webnovelctl
ln crashing/webnovelctl mislabelled
impostor() {
  # shellcheck disable=SC2016
  printf '#!/bin/sh\n[ "$1" != --version ] || exec echo webnoveld %s\n%s\n' "$claimed" "$1"
}
impostor 'echo "crashed on purpose" >&2; exit 1' >crashing/webnoveld
impostor "exec '$scratch/old/webnoveld' \"\$@\"" >mislabelled/webnoveld

printf '\177ELF for another machine\0' | tee foreign/webnoveld >foreign/webnovelctl
