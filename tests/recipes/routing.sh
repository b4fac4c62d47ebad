# shellcheck shell=bash
# docs/operations/several-servers.md, for a scenario that defines start_proxy and route_lin_to.
source tests/recipes/common.sh

declare -A ports=([a]=$(free_port) [b]=$(free_port))
proxy_port=$(free_port)
export WEBNOVEL_DOMAIN=novels.test WEBNOVEL_MAX_BODY=4MiB
export WEBNOVEL_SERVER_A=127.0.0.1:${ports[a]} WEBNOVEL_SERVER_B=127.0.0.1:${ports[b]}
mkdir deploy
cp -r "$checkout/deploy/routing" deploy
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=novels.test \
  -addext 'subjectAltName=DNS:*.novels.test' -keyout key.pem -out certificate.pem &>output
cat certificate.pem key.pem >novels.pem
# Every name leads to the proxy on loopback, and none is looked up.
curl_options=(--cacert "$work/certificate.pem" --connect-to "::127.0.0.1:$proxy_port")
declare -A tokens

site() {
  echo "https://$1.novels.test"
}

mcp() {
  echo "$(site "$1")/mcp/${tokens[$1]}"
}

status_of() {
  http -o "$work/body" -w '%{http_code}' "$@"
}

# run_proxy N: the Nth block under "The proxy". With exec, $! is the proxy itself.
run_proxy() {
  local command
  command=$(block several-servers "The proxy" "$1")
  bash -c "exec env $command" &>>proxy.log &
  proxy=$!
  eventually http --fail "$(site lin)/health"
  eventually http --fail "$(site noor)/health"
}

# move FROM TO
move() {
  mkdir "$1-to-$2"
  (cd "$1-to-$2" && WEBNOVEL_ROOT=$work/$1 WEBNOVEL_PORT=${ports[$1]} follow several-servers "Moving a tenant" 1)
  same "the status during a move" "$(status_of -X POST "$(mcp lin)")" 401
  (cd "$1-to-$2" && WEBNOVEL_ROOT=$work/$2 follow several-servers "Moving a tenant" 2)
  route_lin_to "$2"
  kill "$proxy"
  wait "$proxy" || true
  start_proxy
  writes_go_on
  [[ ! -e $1/lin ]] || fail "the old server still has the tenant"
}

try_tenant() {
  local site bearer=(-H "Authorization: Bearer ${tokens[$1]}") link
  site=$(site "$1")
  call "$site/mcp" init "{\"bookId\": \"tide\", \"title\": \"Tides of $1\"}" "${bearer[@]}" >/dev/null
  commit "$(mcp "$1")" 1
  same "the text" "$(call "$(mcp "$1")" outline '{"action": "read", "scope": "text", "chapter": 1}' | jq -r .text)" "$(text_of 1)"

  printf 'Chapter 1\n\nA letter for %s.\n\nChapter 2\n\nThe reply.\n' "$1" >upload.txt
  same "the upload's chapters" "$(http --fail "${bearer[@]}" --data-binary @upload.txt "$site/api/books/sent/import" | jq .chapters)" 2
  link=$(call "$(mcp "$1")" transfer '{"bookId": "sent", "action": "export", "format": "txt"}' \
    -H 'X-Forwarded-Host: other.novels.test' -H 'X-Forwarded-Proto: http' | jq -r .url)
  same "the link's site" "${link%/download/*}" "$site"
  [[ $(http --fail "$link") == *"A letter for $1."* ]] || fail "the link does not give the book"

  same "the status of a sign-in" "$(status_of -c cookies -D headers -H "Origin: $site" -d "token=${tokens[$1]}" "$site/sign-in")" 303
  grep -qi '^set-cookie: webnovel_session.*Secure' headers || fail "the cookie is not Secure"
  [[ $(http --fail -b cookies "$site/") == *"Tides of $1"* ]] || fail "the dashboard lacks the book"
}

try_refusals() {
  local bearer=(-H "Authorization: Bearer ${tokens[lin]}")
  same "the status of A's token on B" "$(status_of -X POST "$(site noor)/mcp/${tokens[lin]}")" 401
  same "the status of B's token on A" "$(status_of -X POST "$(site lin)/mcp/${tokens[noor]}")" 401
  same "the title under a neighbour's name" \
    "$(call "$(site mei)/mcp/${tokens[lin]}" status '{"bookId": "tide"}' | jq -r .title)" "Tides of lin"
  same "the status of a form from another tenant's name" \
    "$(status_of -X POST -H "Origin: $(site mei)" "$(site lin)/sign-in")" 403
  same "the status of a call from a web page" "$(status_of -X POST -H "Origin: $(site lin)" "$(mcp lin)")" 403

  seq -f 'Lamp %g of the quay was lit.' 100000 >large.txt
  same "the status of a large upload" "$(status_of "${bearer[@]}" --data-binary @large.txt \
    "$(site lin)/api/books/large/import?dryRun=true&headings=%5ELamp%20%5Cd*000%20.*")" 200
  cat large.txt large.txt >too-large.txt
  same "the status of too large an upload" \
    "$(status_of "${bearer[@]}" --data-binary @too-large.txt "$(site lin)/api/books/large/import")" 413
}

# try_routing STATUS: the proxy's answer for a stopped server.
try_routing() {
  local tenant token revoked
  serve "$work/a" "${ports[a]}"
  serve "$work/b" "${ports[b]}"
  tokens=([lin]=$(new_tenant a lin) [mei]=$(new_tenant a mei) [noor]=$(new_tenant b noor))
  start_proxy
  for tenant in lin mei noor; do try_tenant "$tenant"; done
  ok "each tenant writes, reads, uploads, follows a link and signs in"
  try_refusals
  ok "other servers' tokens, other origins and too large a body are refused"

  revoked=$(new_tenant a lin)
  webnovelctl --root a token revoke "$revoked" >output
  keep_writing "$(mcp lin)"
  move a b
  same "the tenants on B" "$(webnovelctl --root b tenant list --json | jq -r '[.tenants[] | "\(.name):\(.maxBooks)"] | join(" ")')" \
    "default:10000 lin:7 noor:7"
  same "the status of a revoked token" "$(status_of -X POST "$(site lin)/mcp/$revoked")" 401
  same "the status of a neighbour's token on B" "$(status_of -X POST "$(site lin)/mcp/${tokens[mei]}")" 401
  move b a
  mkdir abandoned
  (cd abandoned && WEBNOVEL_ROOT=$work/a WEBNOVEL_PORT=${ports[a]} follow several-servers "Moving a tenant" 1 2)
  writes_go_on
  stop_writing
  has_chapters a "$(acknowledged)"
  for tenant in mei noor; do commit "$(mcp "$tenant")" 2; done
  ok "a tenant moves, moves back and abandons a move during writes, with its token and all $(acknowledged) chapters"

  webnovelctl --root b stop >output
  same "the status with no server" "$(status_of -X POST "$(mcp noor)")" "$1"
  same "the other server's chapters" "$(chapters_at "$(mcp mei)")" 2
  kill "$proxy"
  wait "$proxy" || true
  grep -qE "[ :]$1[ ,]" proxy.log || fail "the failed request is not logged"
  for token in "${tokens[@]}" /download/; do
    if grep -qF -- "$token" proxy.log; then fail "the proxy's log holds a secret"; fi
  done
  ok "a stopped server fails only its own tenants, and the log holds no secret"
}
