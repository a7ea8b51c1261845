# Starts the JVM for a command. Sourced by the launchers. Runs on bash 3.2, which is what macOS has.

# shellcheck source=scripts/toolchain.sh
source "${BASH_SOURCE[0]%/*}/toolchain.sh"

# run_steppe JAR HOME LAUNCHER ARGUMENT...: becomes Steppe, on $jdk. HOME holds the examples.
run_steppe() {
  local jar=$1 home=$2 launcher=$3 options
  shift 3
  case "${1:-} ${2:-}" in
    'dev '*) quick_role_options 160m ;;
    'agent '*) quick_role_options 32m ;;
    'consul-sync '*) role_options 32m ;;
    'server members') client_options ;;
    'server '*) role_options 160m ;;
    *) client_options ;;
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

# The optimising compiler takes more time from dev mode, and more memory from a node, than it gives back.
quick_role_options() {
  role_options "$1"
  options+=(-XX:TieredStopAtLevel=1)
  # The usual room for compiled code, which the JVM would now cut to 48 MB.
  options+=(-XX:ReservedCodeCacheSize=240m)
}

# A client ends too soon to gain from optimised code.
client_options() {
  options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms64m)
}
