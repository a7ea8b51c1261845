package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Effect.IN_PLACE_IF_FITS;
import static dev.steppe.jobspec.job.Effect.REPLACE;
import static dev.steppe.jobspec.job.Effect.STORED;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.ALWAYS;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a team asks Steppe to run, with every default filled in. Server state is not part of it. */
public record Job(
    @Field(
            json = "ID",
            label = true,
            required = true,
            effect = REPLACE,
            doc = "Identifies the job in its namespace.")
        String id,
    @Field(effect = IN_PLACE, doc = "The name shown for the job; its ID unless set.") String name,
    @Field(
            byDefault = "global",
            supportedValues = {"global"},
            effect = STORED,
            doc = "The region to run in.")
        String region,
    @Field(
            byDefault = Job.DEFAULT_NAMESPACE,
            effect = REPLACE,
            doc = "The namespace that holds the job.")
        String namespace,
    @Field(byDefault = "service", effect = REPLACE, doc = "How the job is scheduled.") JobType type,
    @Field(
            byDefault = "50",
            min = 1,
            max = 100,
            effect = STORED,
            zeroIsUnset = true,
            doc = "Jobs with a higher priority get free room first.")
        int priority,
    @Field(
            effect = STORED,
            doc =
                "Always holds: if a node fills up meanwhile, a decision is taken again, never half kept.")
        boolean allAtOnce,
    @Field(
            implied = "*",
            effect = IN_PLACE_IF_FITS,
            doc = "Datacenters to run in; `*` is a wildcard.")
        List<String> datacenters,
    @Field(
            implied = "default",
            effect = IN_PLACE_IF_FITS,
            doc = "The node pool to run in; `all` means every pool.")
        String nodePool,
    @Field(
            secret = BY_NAME,
            effect = REPLACE,
            doc = "Values that every task gets as `NOMAD_META_*`.")
        Map<String, String> meta,
    @Field(
            hcl = "constraint",
            effect = IN_PLACE_IF_FITS,
            doc = "What a node must offer to run any group.")
        List<Constraint> constraints,
    @Field(hcl = "affinity", effect = STORED, doc = "Which nodes new allocations prefer.")
        List<Affinity> affinities,
    @Field(hcl = "spread", effect = STORED, doc = "How new allocations are spread over nodes.")
        List<Spread> spreads,
    @Field(compared = false, effect = STORED, doc = "Defaults for each group's `update`.")
        @Nullable Update update,
    @Field(effect = STORED, doc = "Launches the job on a timetable.") @Nullable Periodic periodic,
    @Field(
            json = "ParameterizedJob",
            effect = STORED,
            doc = "Makes the job a template for `job dispatch`.")
        @Nullable Parameterized parameterized,
    @Field(supported = false, effect = STORED, doc = "Runs the job in several regions.")
        @Nullable Multiregion multiregion,
    @Field(json = "UI", effect = STORED, doc = "A description and links, kept with the job.")
        @Nullable Ui ui,
    @Field(
            hcl = "group",
            json = "TaskGroups",
            required = true,
            effect = REPLACE,
            doc = "Sets of tasks that run together on one node.")
        List<TaskGroup> groups,
    @Field(hcl = NONE, effect = STORED, doc = "Whether the job is stopped.") boolean stop,
    @Field(
            hcl = NONE,
            json = "ParentID",
            effect = STORED,
            doc = "The periodic or parameterized job that launched this one.")
        String parentId,
    @Field(hcl = NONE, effect = STORED, doc = "Whether `job dispatch` made this job.")
        boolean dispatched,
    @Field(
            hcl = NONE,
            secret = ALWAYS,
            effect = REPLACE,
            doc = "The payload of a dispatched job, in Base64.")
        String payload) {
  public static final String DEFAULT_NAMESPACE = "default";

  public Job {
    datacenters = List.copyOf(datacenters);
    meta = Copy.ordered(meta);
    constraints = List.copyOf(constraints);
    affinities = List.copyOf(affinities);
    spreads = List.copyOf(spreads);
    groups = List.copyOf(groups);
  }

  /** The group of that name, if the job has one. */
  public Optional<TaskGroup> group(String name) {
    // Asked for each allocation in each pass: a stream took a seventh of a large plan.
    for (TaskGroup group : groups) {
      if (group.name().equals(name)) {
        return Optional.of(group);
      }
    }
    return Optional.empty();
  }

  /** Whether this job only launches others, and has no allocations of its own. */
  public boolean isParent() {
    return periodic != null || (parameterized != null && !dispatched);
  }

  /** This job with {@code changed} in place of the group of the same name. */
  public Job withGroup(TaskGroup changed) {
    return Copy.with(
        this,
        Job::groups,
        groups.stream().map(g -> g.name().equals(changed.name()) ? changed : g).toList());
  }

  /** Shorthands, and what a server adds to a job when it serves one. */
  record Extras(
      @Field(doc = "Defaults for each group's `reschedule`.") @Nullable Reschedule reschedule,
      @Field(doc = "Defaults for each group's `migrate`.") @Nullable Migrate migrate,
      @Field(json = NONE, doc = "The `vault` block of tasks that have none.") @Nullable Vault vault,
      @Field(hcl = "secret", json = NONE, doc = "Secrets for every task.") List<Secret> secrets,
      @Field(
              hcl = "task",
              json = NONE,
              doc = "A task that gets a group of its own, of the same name.")
          List<Task> tasks,
      @Field(ignored = true, secret = ALWAYS, doc = "A submitter's token; never stored.")
          String consulToken,
      @Field(ignored = true, secret = ALWAYS, doc = "A submitter's token; never stored.")
          String vaultToken,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String consulNamespace,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String vaultNamespace,
      @Field(hcl = NONE, json = "NomadTokenID", ignored = true, doc = "Set by the server.")
          String nomadTokenId,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.")
          String dispatchIdempotencyToken,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String status,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String statusDescription,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") boolean stable,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long version,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") @Nullable Long submitTime,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long createIndex,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long modifyIndex,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long jobModifyIndex,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.")
          Map<String, Object> versionTag) {}
}
