# shellcheck shell=bash
# The Caddyfile in front of a real server, with a certificate from Caddy's own local authority.
source tests/deploy/common.sh

"$scratch/old/webnoveld" --root "$work/books" --bind 127.0.0.1 --port "$port" &>"$work/server.log" &
children+=($!)
eventually served_version
write_book "$work/books"

# The file as shipped, but on loopback, with no admin endpoint, no ACME and no change of trust.
sed -e '/^{$/a admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects' \
  -e '/reverse_proxy/i bind 127.0.0.1' deploy/Caddyfile >"$work/Caddyfile"
tls_port=$(free_port)
site=https://localhost:$tls_port
WEBNOVEL_SITE=$site WEBNOVEL_UPSTREAM=127.0.0.1:$port \
  caddy run --adapter caddyfile --config "$work/Caddyfile" &>"$work/output" &
children+=($!)
tls=(--cacert "$HOME/.local/share/caddy/pki/authorities/local/root.crt" --resolve "localhost:$tls_port:127.0.0.1")
eventually http --fail "${tls[@]}" "$site/health"

call "$site/mcp" init '{"bookId": "proxied", "title": "Over TLS"}' "${tls[@]}" \
  -H "Authorization: Bearer $token" >/dev/null
[[ $(call "$site/mcp/$token" status '{"bookId": "proxied"}' "${tls[@]}") == *"Over TLS"* ]] ||
  fail "the book is not served"
# No body: an answer that comes before one is read may reset the HTTP/2 stream.
post_status() { http "${tls[@]}" -o /dev/null -w '%{http_code}' -X POST "$1"; }
same "the status with no token" "$(post_status "$site/mcp")" 401
ok "calls over HTTPS, with the token in a header and in the URL"

kill "${children[0]}"
wait "${children[0]}"
unset 'children[0]'
same "the status with no server" "$(post_status "$site/mcp/$token")" 502
eventually grep -q '"status":502' "$work/output"
if grep -qF -- "${token: -16}" "$work/output" "$work/server.log"; then fail "a log holds the token"; fi
ok "a failed request is logged without its token"
