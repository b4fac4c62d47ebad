# shellcheck shell=sh
# Like the file of termux-services: starts runsvdir in the background, unless it runs already.
if [ ! -e "$PREFIX/runsvdir.pid" ]; then
  setsid runsvdir "$PREFIX/var/service" </dev/null >/dev/null 2>&1 &
  echo $! >"$PREFIX/runsvdir.pid"
fi
