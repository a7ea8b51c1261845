package dev.steppe.jobspec.hcl;

import dev.steppe.jobspec.hcl.function.FileAccess;
import dev.steppe.jobspec.hcl.source.Source;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Everything outside a job file that its meaning depends on. Start from {@link #of}.
 *
 * @param flags each {@code -var}, as {@code name=value}
 * @param variableFiles each {@code -var-file}, or the parse route's {@code Variables}
 * @param environment the process's environment, of which only {@code NOMAD_VAR_*} is read
 * @param files the disk; without it the file functions are refused
 * @param random feeds {@code uuidv4} and {@code bcrypt}
 * @param strict whether a flag or a variable file may set only declared variables
 */
public record Inputs(
    List<String> flags,
    List<Source> variableFiles,
    Map<String, String> environment,
    @Nullable FileAccess files,
    RandomGenerator random,
    boolean strict) {

  public Inputs {
    flags = List.copyOf(flags);
    variableFiles = List.copyOf(variableFiles);
    environment = Map.copyOf(environment);
  }

  /** No variables and no disk. */
  public static Inputs of(RandomGenerator random) {
    return new Inputs(List.of(), List.of(), Map.of(), null, random, true);
  }

  public Inputs withFlags(List<String> flags) {
    return new Inputs(flags, variableFiles, environment, files, random, strict);
  }

  public Inputs withVariableFiles(List<Source> variableFiles) {
    return new Inputs(flags, variableFiles, environment, files, random, strict);
  }

  public Inputs withEnvironment(Map<String, String> environment) {
    return new Inputs(flags, variableFiles, environment, files, random, strict);
  }

  public Inputs withFiles(FileAccess files) {
    return new Inputs(flags, variableFiles, environment, files, random, strict);
  }

  public Inputs withStrict(boolean strict) {
    return new Inputs(flags, variableFiles, environment, files, random, strict);
  }

  // Variables and the environment hold secrets.
  @Override
  public String toString() {
    return "Inputs[" + flags.size() + " flags, variable files " + variableFiles + "]";
  }
}
