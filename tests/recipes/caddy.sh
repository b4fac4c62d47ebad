# shellcheck shell=bash
# deploy/routing/Caddyfile before two servers.
source tests/recipes/routing.sh

# The file as shipped, but on loopback, with no admin endpoint and no automatic HTTPS.
sed -i -e "/^{$/a admin off\nauto_https off\nhttps_port $proxy_port" \
  -e '/reverse_proxy/i bind 127.0.0.1\ntls certificate.pem key.pem' deploy/routing/Caddyfile

start_proxy() {
  run_proxy 2
}

route_lin_to() {
  sed -i "/^lin\./,/^}/s/SERVER_./SERVER_${1^}/" deploy/routing/Caddyfile
}

try_routing 502
