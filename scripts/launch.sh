# Starts the JVM for a command. Sourced by the launchers. Runs on bash 3.2, which is what macOS has.

# shellcheck source=scripts/toolchain.sh
source "${BASH_SOURCE[0]%/*}/toolchain.sh"

# run_steppe JAR HOME LAUNCHER ARGUMENT...: becomes Steppe, on $jdk. HOME holds the examples.
run_steppe() {
  local jar=$1 home=$2 launcher=$3 options
  shift 3
  case "${1:-} ${2:-}" in
    'dev '*) dev_options ;;
    'agent '* | 'consul-sync '*) role_options 32m ;;
    'server members') client_options "$@" ;;
    'server '*) role_options 160m ;;
    *) client_options "$@" ;;
  esac
  # Fewer page faults. Where the kernel has no huge pages, the JVM would warn.
  if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
    options+=(-XX:+UseTransparentHugePages)
  fi
  # Tasks inherit PATH, and the examples use the JDK's programs.
  export PATH=$PATH:$jdk/bin
  # shellcheck disable=SC2086 # STEPPE_JAVA_OPTS is a list of words.
  exec "$jdk/bin/java" "${options[@]}" ${STEPPE_JAVA_OPTS:-} "-Dsteppe.home=$home" \
    "-Dsteppe.launcher=$launcher" -jar "$jar" "$@"
}

# role_options HEAP: the heap starts at this size, whatever the machine has, and grows as needed.
role_options() {
  options=(-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:+ExitOnOutOfMemoryError "-Xms$1")
  # Otherwise loading classes sets off one full collection after another.
  options+=(-XX:MetaspaceSize=256m)
  # The C library would keep what the compiler has freed.
  [[ $OSTYPE != linux-gnu* ]] || options+=(-XX:TrimNativeHeapInterval=5000)
}

# dev_options and client_options work on the variables of run_steppe.

# On a small machine the optimising compiler takes more from dev mode than it gives back.
dev_options() {
  role_options 160m
  options+=(-XX:TieredStopAtLevel=1)
  # The usual room for compiled code, which the JVM would now cut to 48 MB.
  options+=(-XX:ReservedCodeCacheSize=240m)
  use_class_cache "$jar" dev dev
}

# client_options ARGUMENT...: also changes $jar to the client's own.
client_options() {
  jar=${jar%.jar}-client.jar
  # A client ends too soon to gain from optimised code, or from generated code for reflection.
  options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms64m
    -Djdk.reflect.useNativeAccessorOnly=true)
  use_class_cache "$jar" client "$(client_command "$@")"
}

# client_command ARGUMENT...: prints the command's name, without its arguments.
client_command() {
  case ${1:-} in
    status | audit) echo "$1" ;;
    *) if [[ "${1:-} ${2:-}" =~ ^[a-z]+\ [a-z]+$ ]]; then echo "$1-$2"; fi ;;
  esac
}

# The class cache lets a command start from classes that the JVM has already parsed and verified.
# The first time that a command works, the JVM lists the classes that it loads. A background process
# then makes an archive from the lists of all commands of that kind. Whatever goes wrong here, the
# command still runs.

# same_time FILE OTHER
same_time() { [[ -e $1 && ! $1 -nt $2 && ! $1 -ot $2 ]]; }

# open_class_cache JAR: sets $classes to the folder for this jar, emptied if it or the JDK changed.
open_class_cache() {
  [[ ${STEPPE_CLASS_CACHE:-} != off ]] || return
  classes=${STEPPE_CLASS_CACHE:-$steppe_cache/classes}/${1//\//+}
  [[ $classes == /* ]] || classes=$PWD/$classes
  if ! [[ $classes/jdk -ef $jdk ]] || ! same_time "$classes/jar.time" "$1" ||
    ! same_time "$classes/jdk.time" "$jdk/release"; then
    rm -rf "$classes" && (umask 077 && mkdir -p "$classes") &&
      ln -sn "$jdk" "$classes/jdk" && ln -s "$1" "$classes/jar" &&
      touch -r "$1" "$classes/jar.time" && touch -r "$jdk/release" "$classes/jdk.time" || return
  fi 2>/dev/null
  # An archive is code, so another user's will not do. To the JVM, : and % in a path mean more.
  [[ -O $classes && $classes != *[:%]* ]]
}

# use_class_cache JAR KIND COMMAND: adds to $options. With an empty COMMAND, nothing is recorded.
use_class_cache() {
  local classes recording
  open_class_cache "$1" || return 0
  if [[ -n $3 && ! -f $classes/$2.$3.list && -w $classes ]]; then
    recording=$classes/$$.recording
    # The subshell leaves it an orphan, since the JVM would never reap it.
    (bash -c 'source "$0" && learn_classes "$@"' "${BASH_SOURCE[0]}" \
      "$classes" $$ "$1" "$2" "$3" "${options[@]}" </dev/null >/dev/null 2>&1 &)
    options+=("-XX:DumpLoadedClassList=$recording" "-Dsteppe.worked=$recording.worked")
  fi
  if [[ -f $classes/$2.jsa ]]; then
    # The JVM does without an archive that does not suit it, but would say so on standard output.
    options+=("-XX:SharedArchiveFile=$classes/$2.jsa" '-Xlog:cds*=off,aot*=off')
  fi
}

# learn_classes FOLDER PID JAR KIND COMMAND OPTION...: waits for that process's list, and uses it.
learn_classes() {
  local pid=$2 jar=$3 kind=$4 command=$5
  # From here on paths are relative, so nothing reaches a folder that has replaced this one.
  cd "$1" || return
  shift 5
  trap '' HUP
  # Dev mode need not end first. A client's list is complete only when it has.
  while kill -0 "$pid" && ! [[ $kind == dev && -e $pid.recording.worked ]]; do sleep 1; done
  if [[ -e $pid.recording.worked ]] && take_lock "$kind.lock"; then
    [[ -f $kind.$command.list ]] || archive_classes "$pid.recording" "$jar" "$kind" "$command" "$@"
    rm -f "$kind.lock"
  fi
  rm -f "$pid.recording" "$pid.recording.worked"
  forget_removed_jars
}

# archive_classes RECORDING JAR KIND COMMAND OPTION...
archive_classes() {
  local recording=$1 jar=$2 kind=$3 command=$4
  shift 4
  # The last line may be half written. Classes of other loaders have a source, and are left out.
  sed -e '$d' -e '/ source: /d' -e 's/ id: .*//' "$recording" >"$kind.next" || return
  cat "$kind".*.list "$kind.next" | awk '!seen[$0]++' >"$kind.all"
  # Linking ahead needs the lines that the JVM adds to a list as it exits.
  [[ $kind == dev ]] || set -- "$@" -XX:+AOTClassLinking
  nice jdk/bin/java "$@" -Xshare:dump -Xmixed -XX:TieredStopAtLevel=1 \
    "-XX:SharedClassListFile=$kind.all" "-XX:SharedArchiveFile=$kind.unfinished" \
    -cp "$jar" >"$kind.log" 2>&1 &&
    sync "$kind.unfinished" && mv -f "$kind.unfinished" "$kind.jsa"
  rm -f "$kind.unfinished" "$kind.all"
  # Kept after a failure too, or every command would set off another attempt.
  mv -f "$kind.next" "$kind.$command.list"
}

forget_removed_jars() {
  local other
  for other in ../*; do
    if [[ -L $other/jar && ! -e $other/jar && -e $other/jar.time ]]; then rm -rf "$other"; fi
  done
}
