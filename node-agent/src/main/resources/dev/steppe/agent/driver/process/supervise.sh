# Runs one task, rotates its output and records how it ended, with or without an agent alive.
#
#   sh supervise.sh RUN_FOLDER    supervise the command, and keep the record in that folder
#   sh supervise.sh               become the command
#
# The command arrives on standard input as data, so no shell parses it and no locale re-encodes it.
# A line starts with its kind: A argument, E variable, D working folder, L log file prefix, or
# + for the next line of the same word. A last line "." proves that the agent sent it all.

run=$1
set --
newline='
'
word= variables=0 logs=
while IFS= read -r line; do
  case $line in +*)
    word=$word$newline${line#?}
    continue
    ;;
  esac
  case $word in
    A*) set -- "$@" "${word#?}" ;;
    D*) folder=${word#?} ;;
    L*) logs=${word#?} ;;
    E*)
      # Wrapped, so that they cannot affect this shell. The command's own prefix unwraps them.
      export "STEPPE_VARIABLE_$variables=${word#?}"
      variables=$((variables + 1))
      ;;
  esac
  word=$line
  # What follows is the command's own input.
  [ "$word" = . ] && break
done
[ "$word" = . ] || exit 1

if [ -z "$run" ]; then
  cd "$folder" && exec "$@"
  exit 126
fi

# Appends standard input to numbered files. dd passes on each read at once, and stops after a count
# of them, so a file is changed only between two writes and nothing is dropped or held back.
rotate() {
  prefix=$logs.$1 index=0 block=8192 spill=$run/$1.spill
  for file in "$prefix".*; do
    [ "${file#"$prefix".}" -gt "$index" ] 2>/dev/null && index=${file#"$prefix".}
  done
  while :; do
    read -r max_files max_bytes <"$run/log-limits"
    room=$max_bytes
    [ -s "$prefix.$index" ] && room=$((max_bytes - $(wc -c <"$prefix.$index")))
    if [ "$room" -lt $((8 * block)) ]; then
      # The room that is left is for the end of the last line. What follows that opens the next file.
      if [ "$room" -ge $block ] && [ $(tail -c 1 "$prefix.$index" | wc -l) -eq 0 ] &&
        copied=$(dd bs=$block count=1 2>&1 >"$spill"); then
        case $copied in '0+0 records in'*) return ;; esac
        head -n 1 "$spill" >>"$prefix.$index"
        [ $(wc -l <"$spill") -eq 0 ] && continue
        tail -n +2 "$spill" >>"$prefix.$((index + 1))"
        max_bytes=$((max_bytes - block))
      fi
      index=$((index + 1)) room=$max_bytes
    fi
    old=$((index - max_files))
    while [ -e "$prefix.$old" ]; do
      rm -f "$prefix.$old"
      old=$((old - 1))
    done
    # On a full disk the output is discarded, so that the task neither blocks nor dies.
    copied=$(dd bs=$block count=$((room / block - 7)) 2>&1 >>"$prefix.$index") ||
      copied=$(dd bs=$block count=64 2>&1 >/dev/null)
    case $copied in '0+0 records in'*) return ;; esac
  done
}

# Whoever creates this file owns the run: this shell, or a later agent that calls the start off.
set -C
echo $$ >"$run/supervisor" || exit 1
set +C
true >"$run/spare" || exit 1

# The command's prefix restores every signal's default action for the task.
trap '' HUP INT QUIT TERM PIPE

if [ -n "$logs" ]; then
  # Writable by all, so that a task of another user can open /dev/stdout. The folder is private.
  mkfifo -m 622 "$run/stdout" "$run/stderr" || exit 1
  rotate stdout <"$run/stdout" >/dev/null 2>&1 &
  rotate stderr <"$run/stderr" >/dev/null 2>&1 &
  exec 3>"$run/stdout" 4>"$run/stderr"
else
  exec 3>/dev/null 4>/dev/null
fi

(cd "$folder" && exec "$@") </dev/null >&3 2>&4 3>&- 4>&- &
task=$!
exec 3>&- 4>&-
# Without its number nobody could stop the task.
echo $task >"$run/task" || { kill -s KILL -- $task -$task 2>/dev/null; exit 1; }
echo started

wait $task
code=$?
kill -s KILL -- -$task 2>/dev/null
# A full disk takes no more bytes, but still lets a file be renamed.
echo $code >"$run/exit" || mv "$run/spare" "$run/exit.$code"
wait
