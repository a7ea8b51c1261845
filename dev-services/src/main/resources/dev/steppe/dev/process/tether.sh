# Runs a command, and sends it a signal when standard input ends, which it does however the
# parent dies. Arguments: the file to write the command's process id to, the signal, the command.
pid_file=$1 signal=$2
shift 2

# The shell announces an ended job whenever it notices, which would bury the command's last words.
exec 3>&2 2>/dev/null

# Job control gives each its own process group, out of reach of the terminal's Ctrl-C:
# the parent decides in which order things stop.
set -m
"$@" </dev/null 2>&3 3>&- &
command=$!
{ read -r _; kill -s "$signal" "$command"; } 3>&- &
watcher=$!
set +m
trap '' INT HUP TERM

echo "$command" >"$pid_file"
wait "$command"
status=$?
kill -s KILL "$watcher"
wait "$watcher"
exit "$status"
