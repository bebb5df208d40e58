#!/bin/sh
# Makes this machine a work host of Steward: fetches the runner, pairs it, and keeps it running. It needs no root.
#
#   curl -fsSL ADDRESS/runner/install.sh | sh -s -- CODE [--name NAME] [--laptop] [--keep VARIABLE] [--foreground]

set -eu

url=@URL@
sha256=@SHA256@
oldest_node=@NODE@

quit() {
  printf 'steward: %s\n' "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

check_host() {
  case $(uname -s) in
    Linux) install='sudo apt install' ;;
    Darwin) install='brew install' ;;
    *) quit 'The runner works on Linux and macOS. On Windows, paste the line into WSL.' ;;
  esac
  missing='' problems=''
  for program in git tmux tar gzip; do
    has "$program" || missing="$missing $program"
  done
  has curl || has wget || missing="$missing curl"
  [ -z "$missing" ] || problems="Missing from the PATH:$missing. Run \`$install$missing\`. "
  if ! has node; then
    problems="${problems}Node is missing. Get $oldest_node or newer from https://nodejs.org. "
  elif ! node -e 'process.exit(+(process.versions.node.localeCompare(process.argv[1], "en", { numeric: true }) < 0))' "$oldest_node"; then
    problems="${problems}Node is $(node --version). Get $oldest_node or newer from https://nodejs.org. "
  fi
  [ -z "$problems" ] || quit "${problems}Then paste the line again: its code has not been used."
}

fetch_runner() {
  from=$url/runner/steward-runner.tar.gz
  again='Paste the line again: its code has not been used.'
  echo "Fetching the runner from ${url}…" >&2
  if has curl; then
    curl -gfsSL --connect-timeout 20 --max-time 600 -o "$archive" "$from"
  else
    wget -q -T 60 -O "$archive" "$from"
  fi || quit "Could not download $from. $again"
  # Node is the one way to a SHA-256 that every host has.
  found=$(node -p 'require("crypto").createHash("sha256").update(fs.readFileSync(process.argv[1])).digest("hex")' "$archive")
  [ "$found" = "$sha256" ] || quit "The download does not match its checksum. $again"
  (cd "$folder" && tar -xzf "$archive") || quit "Could not unpack the runner in $folder. $again"
}

main() {
  [ $# -gt 0 ] || quit 'The pairing code is missing. Copy the whole line from Runners › Add.'
  check_host
  folder=$(mktemp -d)
  archive=$folder/runner.tar.gz
  trap 'rm -rf "$folder"' EXIT
  trap 'exit 130' HUP INT TERM
  fetch_runner
  node "$folder/bin/steward.js" runner join --archive "$archive" --handover "$folder/handover" "$url" "$@"

  # With no service, the installed command takes this terminal over.
  [ -s "$folder/handover" ] || return 0
  steward=$(cat "$folder/handover")
  rm -rf "$folder"
  exec /bin/sh "$steward" runner run
}

# In braces, so that a script that is cut short anywhere does nothing.
{ main "$@" </dev/null; }
