# Compiles the benchmarks, and sets $jdk and $classpath. Sourced from the checkout's root.

# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

find_jdk
maven --batch-mode --quiet --projects benchmarks --also-make \
  compile dependency:build-classpath -DincludeScope=runtime \
  -Dmdep.outputFile=target/runtime.classpath >&2 || die "The build failed."
classpath=benchmarks/target/classes:$(<benchmarks/target/runtime.classpath)
