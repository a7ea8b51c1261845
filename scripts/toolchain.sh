# Finds or installs the tools that build, test and run Steppe. Sourced by the launchers and scripts.
# Runs on bash 3.2, which is what macOS has. Prints to standard error only.

steppe_cache=${XDG_CACHE_HOME:-${HOME:-~}/.cache}/steppe

say() { printf '%s\n' "$*" >&2; }

die() {
  say "Error: $*"
  exit 1
}

# conda_install NAME SPEC...: installs packages from conda-forge into $steppe_cache/NAME.
conda_install() {
  local client
  for client in micromamba mamba conda; do
    command -v "$client" >/dev/null || continue
    say "Installing $2 from conda-forge into $steppe_cache/$1"
    rm -rf "${steppe_cache:?}/$1"
    "$client" create --yes --quiet --prefix "$steppe_cache/$1" \
      --override-channels --channel conda-forge "${@:2}" >&2 </dev/null || return
    touch "$steppe_cache/$1/.installed"
    return
  done
  return 1
}

# installed NAME: whether conda_install NAME ran to its end.
installed() { [[ -e $steppe_cache/$1/.installed ]]; }

# Reads the JDK's release file, because asking java itself would slow every command down.
is_jdk_25() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line || [[ -n $line ]]; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      ((BASH_REMATCH[1] >= 25))
      return
    fi
  done <"$1/release"
  return 1
}

# first_jdk FOLDER...: sets $jdk to the first that is a JDK 25 or later.
first_jdk() {
  for jdk in "$@"; do
    is_jdk_25 "$jdk" && return
  done
  return 1
}

# Covers symbolic links and version managers' shims, at the price of starting a JVM.
home_of_java_on_path() {
  java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p'
}

# Sets $jdk.
find_jdk() {
  local java
  java=$(command -v java || true)
  first_jdk "${JAVA_HOME:-}" "${java%/bin/java}" /usr/lib/jvm/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /{opt/homebrew,usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    ~/Library/Java/JavaVirtualMachines/*/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/* &&
    return
  installed jdk && first_jdk "$steppe_cache/jdk/lib/jvm" && return
  first_jdk "$(home_of_java_on_path)" && return
  conda_install jdk openjdk=25 && first_jdk "$steppe_cache/jdk/lib/jvm" && return
  die "Steppe needs a JDK 25. Install one (https://adoptium.net) and set JAVA_HOME to it," \
    "or install micromamba and run this again."
}

# maven ARGUMENT...: runs Maven on $jdk.
maven() {
  local mvn=mvn
  if ! command -v mvn >/dev/null; then
    installed maven || conda_install maven maven ||
      die "Steppe needs Maven to build. Install it (https://maven.apache.org/install.html)," \
        "or install micromamba and run this again."
    mvn=$steppe_cache/maven/bin/mvn
  fi
  # The last two quieten warnings about Maven's own libraries.
  JAVA_HOME=$jdk MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-} \
--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow" "$mvn" "$@"
}

# take_lock FILE: the lock is a link to its holder's process id, so a dead holder shows.
take_lock() {
  local holder
  until ln -s $$ "$1" 2>/dev/null; do
    if ! holder=$(readlink "$1"); then
      ln -s $$ "$1" 2>/dev/null && return
      [[ -L $1 ]] || return
    elif kill -0 "$holder" 2>/dev/null; then
      sleep 1
    else
      rm -f "$1"
    fi
  done
}
