package dev.steppe.jobspec.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file rendered for a task. */
public record Template(
    @Field(
            json = "DestPath",
            identity = true,
            required = true,
            doc = "Where the file is written, inside the task's folder.")
        String destination,
    @Field(json = "EmbeddedTmpl", doc = "The template's text.") String data,
    @Field(json = "SourcePath", doc = "A file that holds the text, instead of `data`.")
        String source,
    @Field(json = "Envvars", doc = "Reads the result as environment variables.") boolean env,
    @Field(
            byDefault = "restart",
            oneOf = {"restart", "signal", "script", "noop"},
            doc = "What happens when the result changes.")
        String changeMode,
    @Field(doc = "The signal for `change_mode = \"signal\"`.") String changeSignal,
    @Field(doc = "The script for `change_mode = \"script\"`.") @Nullable ChangeScript changeScript,
    @Field(doc = "Renders the file only once.") boolean once,
    @Field(byDefault = "5s", doc = "The longest random wait before acting on a change.")
        Duration splay,
    @Field(byDefault = "0644", doc = "The file's permissions, in octal.") String perms,
    @Field(doc = "The file's owner.") @Nullable Integer uid,
    @Field(doc = "The file's group.") @Nullable Integer gid,
    @Field(json = "LeftDelim", byDefault = "{{", doc = "What opens an action.")
        String leftDelimiter,
    @Field(json = "RightDelim", byDefault = "}}", doc = "What closes an action.")
        String rightDelimiter,
    @Field(json = "ErrMissingKey", doc = "Fails when a map lacks a key that is read.")
        boolean errorOnMissingKey,
    @Field(hcl = "wait", json = "Wait", doc = "How long to let changes settle.")
        @Nullable Wait waitFor) {

  /** Whether its script runs when the task has started, and not only after a change. */
  public boolean runsScriptAtStart() {
    return changeMode.equals("script") && changeScript != null && changeScript.runOnFirstRender();
  }

  /** A script that runs when a template's result changes. */
  public record ChangeScript(
      @Field(required = true, doc = "The program.") String command,
      @Field(ordered = true, doc = "Its arguments.") List<String> args,
      @Field(byDefault = "5s", doc = "How long it may take.") Duration timeout,
      @Field(doc = "Fails the task if the script fails.") boolean failOnError,
      @Field(doc = "Also runs it once the task has started with a freshly rendered file.")
          boolean runOnFirstRender) {

    public ChangeScript {
      args = List.copyOf(args);
    }
  }

  /** How long to let changes settle before rendering. */
  public record Wait(
      @Field(doc = "The shortest wait.") @Nullable Duration min,
      @Field(doc = "The longest wait.") @Nullable Duration max) {}

  /** Names that Nomad still accepts. */
  record Extras(@Field(ignored = true, doc = "No longer used by Nomad.") Duration vaultGrace) {}
}
