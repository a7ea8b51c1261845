package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Overrides for the task that runs a Connect proxy. What is empty is not overridden. */
public record SidecarTask(
    @Field(doc = "The task's name.") String name,
    @Field(doc = "Its driver.") String driver,
    @Field(doc = "Its user.") String user,
    @Field(secret = BY_NAME, doc = "Its driver's settings.") Map<String, Object> config,
    @Field(secret = BY_NAME, doc = "Its environment variables.") Map<String, String> env,
    @Field(secret = BY_NAME, doc = "Its metadata.") Map<String, String> meta,
    @Field(effect = IN_PLACE, doc = "The signal that asks it to stop.") String killSignal,
    @Field(
            byDefault = "5s",
            effect = IN_PLACE,
            doc = "The wait between that signal and a forced kill.")
        Duration killTimeout,
    @Field(effect = IN_PLACE, doc = "The wait before that signal.") Duration shutdownDelay,
    @Field(doc = "What it reserves.") Resources resources,
    @Field(json = "LogConfig", effect = IN_PLACE, doc = "How its output is rotated.") Logs logs,
    @Field(hcl = "volume_mount", doc = "Where the group's volumes appear.")
        List<VolumeMount> volumeMounts,
    @Field(hcl = "identity", doc = "Its workload identities.") List<Identity> identities) {

  public SidecarTask {
    config = Copy.ordered(config);
    env = Copy.ordered(env);
    meta = Copy.ordered(meta);
    volumeMounts = List.copyOf(volumeMounts);
    identities = List.copyOf(identities);
  }
}
