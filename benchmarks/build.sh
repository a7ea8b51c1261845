# Compiles the benchmarks, and sets $jdk and $classpath. Sourced from the checkout's root.

# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

find_jdk
# Maven resolves jobspec's test classes in any build, and finds them only from this phase on.
maven --batch-mode --quiet --projects benchmarks --also-make -Dmaven.test.skip \
  test-compile dependency:build-classpath -DincludeScope=runtime \
  -Dmdep.outputFile=target/runtime.classpath >&2 || die "The build failed."
classpath=benchmarks/target/classes:$(<benchmarks/target/runtime.classpath)
