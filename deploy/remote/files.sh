# shellcheck shell=bash
# Writing files so that they can be put back.

placed=()
new_folders=()

# place MODE PATH, from standard input. The rename keeps a half-written file from ever being run.
# The old file waits beside the new one, so that putting it back needs no free space.
place() {
  mkdir -p -- "${2%/*}"
  rm -f -- "$2.previous"
  # Starting from a copy keeps the owner and the group.
  [[ ! -e $2 ]] || { cp -p -- "$2" "$2.new" && cp -p -- "$2" "$2.previous"; }
  cat >"$2.new"
  chmod "$1" "$2.new"
  placed+=("$2")
  mv -f -- "$2.new" "$2"
}

undo_files() {
  local path
  for path in "${placed[@]}"; do
    if [[ -e $path.previous ]]; then mv -f -- "$path.previous" "$path"; else rm -f -- "$path"; fi
  done
  rm -rf -- "${new_folders[@]}"
}

# Termux:Boot would run a leftover copy of the boot script.
forget_old_files() {
  rm -f -- "${placed[@]/%/.previous}"
}
