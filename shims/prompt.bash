# Read by an interactive bash before each prompt, through PROMPT_COMMAND. It leaves $? as it was.

__scopegate_status=$?
[[ -n ${__scopegate_reported+set} ]] || . "${BASH_SOURCE[0]%/*}/terminal.bash"
__scopegate_before_prompt "$__scopegate_status"
return "$__scopegate_status"
