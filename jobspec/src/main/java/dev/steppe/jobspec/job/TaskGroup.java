package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Effect.IN_PLACE_IF_FITS;
import static dev.steppe.jobspec.job.Effect.STORED;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tasks that are placed together. One running copy of a group is an allocation. */
public record TaskGroup(
    @Field(label = true, identity = true, required = true, doc = "Identifies the group in its job.")
        String name,
    @Field(
            byDefault = "1",
            min = 0,
            max = Limits.COUNT,
            effect = STORED,
            doc = "How many allocations to run; `scaling.min` if that is set.")
        int count,
    @Field(secret = BY_NAME, doc = "Values that the group's tasks get as `NOMAD_META_*`.")
        Map<String, String> meta,
    @Field(
            implied = "0s",
            effect = IN_PLACE,
            doc = "The wait between deregistering the group's services and stopping its tasks.")
        Duration shutdownDelay,
    @Field(
            zeroIsUnset = true,
            effect = IN_PLACE,
            doc = "How long an allocation of a batch or sysbatch job may run before it is stopped.")
        @Nullable Duration maxRunDuration,
    @Field(
            hcl = "constraint",
            effect = IN_PLACE_IF_FITS,
            doc = "What a node must offer to run the group.")
        List<Constraint> constraints,
    @Field(hcl = "affinity", effect = STORED, doc = "Which nodes new allocations prefer.")
        List<Affinity> affinities,
    @Field(hcl = "spread", effect = STORED, doc = "How new allocations are spread over nodes.")
        List<Spread> spreads,
    @Field(effect = STORED, doc = "How a new version is rolled out. Batch jobs have none.")
        @Nullable Update update,
    @Field(effect = STORED, doc = "How allocations leave a draining node. Service jobs only.")
        @Nullable Migrate migrate,
    @Field(
            json = "ReschedulePolicy",
            effect = STORED,
            doc = "When a failed allocation is replaced. System jobs have none.")
        @Nullable Reschedule reschedule,
    @Field(json = "RestartPolicy", effect = IN_PLACE, doc = "Defaults for each task's `restart`.")
        Restart restart,
    @Field(effect = IN_PLACE, doc = "What happens when a node stops answering.")
        @Nullable Disconnect disconnect,
    @Field(effect = STORED, doc = "The bounds within which the count may be scaled.")
        @Nullable Scaling scaling,
    @Field(doc = "The allocation's own disk space.") EphemeralDisk ephemeralDisk,
    @Field(doc = "Which Consul cluster, namespace and partition to use.") @Nullable Consul consul,
    @Field(hcl = "network", ordered = true, doc = "The group's network and ports.")
        List<Network> networks,
    @Field(hcl = "volume", jsonMap = true, doc = "Volumes that tasks may mount.")
        List<Volume> volumes,
    @Field(
            hcl = "service",
            effect = IN_PLACE,
            doc = "Services registered for the allocation as a whole.")
        List<Service> services,
    @Field(hcl = "task", doc = "The processes to run; at least one, except in a gateway's group.")
        List<Task> tasks) {

  public TaskGroup {
    meta = Copy.ordered(meta);
    constraints = List.copyOf(constraints);
    affinities = List.copyOf(affinities);
    spreads = List.copyOf(spreads);
    networks = List.copyOf(networks);
    volumes = List.copyOf(volumes);
    services = List.copyOf(services);
    tasks = List.copyOf(tasks);
  }

  /** The task of that name, if the group has one. */
  public Optional<Task> task(String name) {
    return tasks.stream().filter(task -> task.name().equals(name)).findFirst();
  }

  /** Every port of the group's network. */
  public List<Port> ports() {
    return networks.stream().flatMap(network -> network.ports().stream()).toList();
  }

  /** The mode of the group's network; {@code host} when it declares none. */
  public String networkMode() {
    return networks.isEmpty() ? "host" : networks.getFirst().mode();
  }

  /** Whether the group's tasks share a network namespace that is not the node's. */
  public boolean hasOwnNetwork() {
    return !networkMode().equals("host");
  }

  /** The CNI network that the group joins, if its mode names one. */
  public Optional<String> cniNetwork() {
    return networks.stream().findFirst().flatMap(Network::cniName);
  }

  /** Whether it asks its CNI network for a certain address. */
  public boolean fixesItsAddress() {
    return networks.stream()
        .flatMap(network -> Stream.ofNullable(network.cni()))
        .anyMatch(cni -> !cni.fixedAddresses().isEmpty());
  }

  /** The group's own services, then those of its tasks. */
  public List<Service> allServices() {
    return Stream.concat(services.stream(), tasks.stream().flatMap(t -> t.services().stream()))
        .toList();
  }

  /** This group with {@code changed} in place of the task of the same name. */
  public TaskGroup withTask(Task changed) {
    return Copy.with(
        this,
        TaskGroup::tasks,
        tasks.stream().map(t -> t.name().equals(changed.name()) ? changed : t).toList());
  }

  /** Shorthands and older spellings. */
  record Extras(
      @Field(json = NONE, doc = "The `vault` block of tasks that have none.") @Nullable Vault vault,
      @Field(hcl = "secret", json = NONE, doc = "Secrets for every task of the group.")
          List<Secret> secrets,
      @Field(doc = "The old name of `disconnect.lost_after`.")
          @Nullable Duration maxClientDisconnect,
      @Field(doc = "The old name of `disconnect.stop_on_client_after`.")
          @Nullable Duration stopAfterClientDisconnect,
      @Field(doc = "The old way to write `disconnect.replace = false`.")
          @Nullable Boolean preventRescheduleOnLost) {}
}
