# shellcheck shell=bash
# An MCP client made of curl.

curl_options=()

http() {
  curl -q --silent --show-error --noproxy '*' --max-time 60 "${curl_options[@]}" "$@"
}

# call URL TOOL ARGUMENTS [CURL_OPTION...]: prints the JSON reply, and fails unless the tool succeeded.
call() {
  jq -n --arg name "webnovel_$2" --argjson arguments "$3" \
    '{jsonrpc: "2.0", id: 1, method: "tools/call", params: {$name, arguments: ($arguments + {json: true})}}' |
    http --fail "$1" "${@:4}" -H 'Content-Type: application/json' --data-binary @- |
    jq -er '.result | .content[0].text as $text | if .isError then error($text) else $text end'
}
