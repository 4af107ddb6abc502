# Read by every fish before the user's own files, through XDG_DATA_DIRS. Holds an agent's `fish -c`.

set -g __scopegate_home (string replace -r '/shims/fish/vendor_conf.d/[^/]*$' '' -- (status filename))
set -g __scopegate_bridge /bin/bash -p $__scopegate_home/shims/bridge.bash $fish_pid
test -x /bin/bash; or set __scopegate_bridge[1] (command -s bash)
test -x "$__scopegate_bridge[1]"; or exit

function __scopegate_start
    set -l lines (command $__scopegate_bridge start (status is-interactive; and echo yes) </dev/null)
    # In a start-up file, `exit` would only leave the file.
    or exec /bin/sh -c 'exit 126'
    for line in $lines
        set -l scope (string match -q 'SCOPEGATE_*' -- $line; and echo -gx; or echo -g)
        set $scope (string split -m 1 ' ' -- $line)
    end
end
__scopegate_start
functions -e __scopegate_start

if set -q __scopegate_born_for
    source $__scopegate_home/shims/terminal.fish
else if test -n "$__scopegate_action"
    function __scopegate_at_exit --on-event fish_exit
        command $__scopegate_bridge finish $__scopegate_action $status
    end
end
