# The client of the gate's channel, for bash 3.2 and up and for zsh. src/server/wire.ts describes the protocol.
# Whoever sources this sets __scopegate_home and __scopegate_agent. One that speaks for another shell sets
# __scopegate_pid and __scopegate_parent too.

# __scopegate_call KIND DETAIL BODY
# Prints the answer and returns its exit code, or 75 if nothing answered. It changes options and opens a socket, so it
# is run in a subshell.
__scopegate_call() {
  __scopegate_plain_options
  __scopegate_ask_windows "$@" 3>&2 2>/dev/null && return "$__scopegate_code"
  __scopegate_is_installed || return 0
  __scopegate_receive 3>&2 2>/dev/null 9< <(__scopegate_request "$@" 2>/dev/null |
    NODE_OPTIONS= "$__scopegate_home/bin/scopegate" shim 2>/dev/null) && return "$__scopegate_code"
  return 75
}

__scopegate_ask_windows() {
  local file version port ours theirs proof tried=
  # Any window will do, as it passes a request on to the right one.
  for file in "$__scopegate_home/windows/${SCOPEGATE_WINDOW:-none}" "$__scopegate_home"/windows/*; do
    [[ $file != "$tried" ]] || continue
    tried=${tried:-$file}
    [[ -f $file && -O $file ]] && builtin read -r version port ours theirs <"$file" && [[ $version == 1 ]] || continue
    __scopegate_connect "$port" || continue
    builtin printf 'scopegate 1 %s\0' "$ours" >&9
    builtin read -r -d '' -t 5 -u 9 proof && [[ $proof == "$theirs" ]] || continue
    __scopegate_request "$@" >&9
    # An exit code has no answer that is worth the wait.
    [[ $1 != exit ]] || { __scopegate_code=0 && return; }
    __scopegate_receive "${__scopegate_silence-}"
    return
  done
  return 1
}

# In one write, since a second would wait for the first to be acknowledged.
__scopegate_request() {
  local pairs=("SCOPEGATE_WINDOW=${SCOPEGATE_WINDOW-}" "SCOPEGATE_TERMINAL=${SCOPEGATE_TERMINAL-}")
  [[ $1 == exit ]] || __scopegate_read_environment "$1"
  builtin printf '%s\0' "$1" "$__scopegate_agent" "${__scopegate_pid:-$$}" "${__scopegate_parent:-$PPID}" "$PWD" "$2" "$3" \
    "${pairs[@]}" ''
}

# __scopegate_receive [SECONDS-OF-SILENCE]
# Nothing of the answer is printed until all of it has come.
__scopegate_receive() {
  local record out= err= shell=${__scopegate_pid:-$$} parent=${__scopegate_parent:-$PPID}
  # A parent that belongs to another user, or lies outside a sandbox, cannot be watched.
  [[ $parent != 0 ]] && builtin kill -0 "$parent" || parent=$shell
  while IFS= builtin read -r -d '' -t "${1:-15}" -u 9 record; do
    case $record in
      '')
        # Hanging up withdraws the question.
        builtin kill -0 "$shell" && builtin kill -0 "$parent" && continue
        __scopegate_code=75
        return 0
        ;;
      'say '*) builtin printf %s "${record:4}" >&3 ;;
      'out '*) out=${record:4} ;;
      'err '*) err=${record:4} ;;
      'end '*)
        __scopegate_code=${record:4}
        builtin printf %s "$out"
        builtin printf %s "$err" >&3
        return 0
        ;;
    esac
  done
  return 1
}

# True while some editor or package that installed these files is still there, in any version.
__scopegate_is_installed() {
  local record prefix folder removed
  for record in "$__scopegate_home"/installs/*; do
    [[ -f $record ]] && builtin read -r prefix <"$record" || continue
    # The editor lists there what it has uninstalled, and deletes it at its next start.
    removed=
    [[ -r ${prefix%/*}/.obsolete ]] && builtin read -r removed <"${prefix%/*}/.obsolete"
    for folder in "$prefix"*; do [[ -d $folder && $removed != *"\"${folder##*/}\":true"* ]] && return 0; done
  done
  return 1
}

if [[ -n ${ZSH_VERSION-} ]]; then
  __scopegate_plain_options() {
    emulate zsh
    setopt null_glob no_xtrace no_local_options no_local_traps
    trap '' PIPE
    IFS=$' \t\n'
  }
  __scopegate_connect() {
    local REPLY
    zmodload zsh/net/tcp && ztcp -d 9 127.0.0.1 "$1"
  }
  __scopegate_read_environment() {
    local name
    pairs=()
    for name in ${(k)parameters[(R)*export*]}; do pairs+=("$name=${(P)name}"); done
  }
else
  __scopegate_plain_options() {
    builtin set +efuxv
    builtin shopt -u failglob nocasematch
    builtin trap '' PIPE
    IFS=$' \t\n'
  }
  __scopegate_connect() {
    command exec 9<>"/dev/tcp/127.0.0.1/$1"
  }
  __scopegate_read_environment() {
    local name
    # A shell that has only just started can spare itself a fork, on Linux and from bash 4.4.
    [[ $1 != typed ]] && builtin mapfile -t -d '' pairs </proc/self/environ && [[ -n ${pairs[0]} ]] && return
    pairs=()
    for name in $(builtin compgen -e); do pairs+=("$name=${!name}"); done
  }
fi
