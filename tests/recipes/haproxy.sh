# shellcheck shell=bash
# deploy/routing/haproxy.cfg before two servers.
source tests/recipes/routing.sh

start_proxy() {
  WEBNOVEL_LISTEN=127.0.0.1:$proxy_port run_proxy 3
}

route_lin_to() {
  sed -i "/\"lin\./s/use_backend ./use_backend $1/" deploy/routing/haproxy.cfg
}

try_routing 503
