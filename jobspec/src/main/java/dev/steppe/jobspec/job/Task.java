package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Effect.IN_PLACE_IF_FITS;
import static dev.steppe.jobspec.job.Effect.STORED;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One process, and what it needs. */
public record Task(
    @Field(
            label = true,
            identity = true,
            required = true,
            doc = "Identifies the task in its group.")
        String name,
    @Field(required = true, doc = "What runs the task.") String driver,
    @Field(secret = BY_NAME, doc = "Settings for the driver.") Map<String, Object> config,
    @Field(doc = "The user to run as.") String user,
    @Field(secret = BY_NAME, doc = "Environment variables.") Map<String, String> env,
    @Field(secret = BY_NAME, doc = "Values that the task gets as `NOMAD_META_*`.")
        Map<String, String> meta,
    @Field(effect = IN_PLACE, doc = "When this task ends, the group's other tasks are stopped.")
        boolean leader,
    @Field(
            effect = IN_PLACE,
            doc = "The signal that asks the task to stop; the driver chooses unless set.")
        String killSignal,
    @Field(
            byDefault = "5s",
            effect = IN_PLACE,
            doc = "The wait between that signal and a forced kill.")
        Duration killTimeout,
    @Field(
            effect = IN_PLACE,
            doc = "The wait between deregistering the task's services and signalling it.")
        Duration shutdownDelay,
    @Field(supported = false, doc = "The part that the task plays in a Connect mesh.") String kind,
    @Field(doc = "Runs the task before or after the main tasks.") @Nullable Lifecycle lifecycle,
    @Field(doc = "What the task reserves on its node.") Resources resources,
    @Field(
            json = "RestartPolicy",
            effect = IN_PLACE,
            doc = "When the task is restarted on the same node.")
        Restart restart,
    @Field(json = "LogConfig", effect = IN_PLACE, doc = "How the task's output is rotated.")
        Logs logs,
    @Field(
            hcl = "constraint",
            effect = IN_PLACE_IF_FITS,
            doc = "What a node must offer to run the task.")
        List<Constraint> constraints,
    @Field(hcl = "affinity", effect = STORED, doc = "Which nodes new allocations prefer.")
        List<Affinity> affinities,
    @Field(hcl = "service", effect = IN_PLACE, doc = "Services registered while the task runs.")
        List<Service> services,
    @Field(doc = "Where a dispatched job's payload is written.")
        @Nullable DispatchPayload dispatchPayload,
    @Field(hcl = "template", doc = "Files rendered for the task.") List<Template> templates,
    @Field(hcl = "artifact", ordered = true, doc = "Files downloaded before the task starts.")
        List<Artifact> artifacts,
    @Field(hcl = "volume_mount", doc = "Where the group's volumes appear.")
        List<VolumeMount> volumeMounts,
    @Field(doc = "Which Consul cluster, namespace and partition to use.") @Nullable Consul consul,
    @Field(doc = "Gives the task a Vault token.") @Nullable Vault vault,
    @Field(hcl = "secret", doc = "Secrets fetched for the task.") List<Secret> secrets,
    @Field(hcl = "identity", doc = "Workload identities given to the task.")
        List<Identity> identities,
    @Field(
            hcl = "action",
            effect = IN_PLACE,
            doc = "Commands that operators may run inside the task.")
        List<TaskAction> actions,
    @Field(
            hcl = "scaling",
            effect = STORED,
            doc = "Bounds within which an autoscaler may set the task's CPU or memory.")
        List<Scaling> scalingPolicies,
    @Field(json = "CSIPluginConfig", doc = "Declares the task to be a CSI plugin.")
        @Nullable CsiPlugin csiPlugin,
    @Field(supported = false, doc = "The hours in which the task runs.")
        @Nullable Schedule schedule) {

  public Task {
    config = Copy.ordered(config);
    env = Copy.ordered(env);
    meta = Copy.ordered(meta);
    constraints = List.copyOf(constraints);
    affinities = List.copyOf(affinities);
    services = List.copyOf(services);
    templates = List.copyOf(templates);
    artifacts = List.copyOf(artifacts);
    volumeMounts = List.copyOf(volumeMounts);
    secrets = List.copyOf(secrets);
    identities = List.copyOf(identities);
    actions = List.copyOf(actions);
    scalingPolicies = List.copyOf(scalingPolicies);
  }

  /** Whether this is one of the group's main tasks, as opposed to a lifecycle hook. */
  public boolean isMain() {
    return lifecycle == null;
  }

  /** Nomad's JSON keeps the default identity apart from the named ones. */
  record Extras(
      @Field(hcl = NONE, doc = "The identity that has no name.") @Nullable Identity identity) {}
}
