# The part of channel.sh that is zsh's own.

# Runs a command with the default options, and with no signal for a broken connection.
__scopegate_plainly() {
  emulate -L zsh
  setopt null_glob no_xtrace
  local IFS=$' \t\n'
  trap '' PIPE
  "$@"
}

# The session is closed at once, as ztcp would go on listing it. Descriptor 9 keeps the connection.
__scopegate_connect() {
  local REPLY
  zmodload zsh/net/tcp && ztcp 127.0.0.1 "$1" || return
  exec 9<&$REPLY
  ztcp -c "$REPLY"
}

__scopegate_read_environment() {
  local name
  pairs=()
  for name in ${(k)parameters[(R)*export*]}; do pairs+=("$name=${(P)name}"); done
}
