package dev.steppe.core.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What becomes of one of an allocation's registrations when it is updated in place or promoted.
 *
 * @param service as it will be, or as it was if it is deregistered
 * @param fields the fields other than tags and checks that change, by their names in a job file
 */
public record ServiceChange(
    Kind kind,
    ServiceInstance service,
    List<String> tagsAdded,
    List<String> tagsRemoved,
    List<String> fields,
    List<String> checksAdded,
    List<String> checksEdited,
    List<String> checksRemoved) {

  public enum Kind {
    REGISTER,
    UPDATE,
    DEREGISTER
  }

  /** Compares two results of {@link Services#of} for one allocation, leaving out what is alike. */
  public static List<ServiceChange> between(
      List<ServiceInstance> before, List<ServiceInstance> after) {
    List<ServiceChange> changes = new ArrayList<>();
    for (ServiceInstance next : after) {
      ServiceChange change =
          counterpart(next, before)
              .map(old -> compare(Kind.UPDATE, old, next, next))
              .orElseGet(() -> compare(Kind.REGISTER, bare(next), next, next));
      if (change.kind == Kind.REGISTER || change.changesAnything()) {
        changes.add(change);
      }
    }
    before.stream()
        .filter(old -> counterpart(old, after).isEmpty())
        .forEach(old -> changes.add(compare(Kind.DEREGISTER, old, bare(old), old)));
    return List.copyOf(changes);
  }

  private static Optional<ServiceInstance> counterpart(
      ServiceInstance one, List<ServiceInstance> others) {
    return others.stream()
        .filter(other -> other.id().equals(one.id()) && other.provider() == one.provider())
        .findFirst();
  }

  private static ServiceInstance bare(ServiceInstance service) {
    return service.withTags(List.of()).withChecks(List.of());
  }

  private static ServiceChange compare(
      Kind kind, ServiceInstance old, ServiceInstance next, ServiceInstance shown) {
    List<CheckInstance> added = only(next.checks(), old.checks(), CheckInstance::id);
    List<CheckInstance> differing =
        only(
            next.checks(),
            old.checks(),
            check -> List.of(check.id(), check.definitionHash(), check.notes()));
    return new ServiceChange(
        kind,
        shown,
        only(next.tags(), old.tags(), tag -> tag),
        only(old.tags(), next.tags(), tag -> tag),
        next.fieldsUnlike(old),
        names(added),
        names(only(differing, added, CheckInstance::id)),
        names(only(old.checks(), next.checks(), CheckInstance::id)));
  }

  private boolean changesAnything() {
    return List.of(tagsAdded, tagsRemoved, fields, checksAdded, checksEdited, checksRemoved)
        .stream()
        .anyMatch(list -> !list.isEmpty());
  }

  private static <T> List<T> only(List<T> these, List<T> others, Function<T, Object> key) {
    List<Object> taken = others.stream().map(key).toList();
    return these.stream().filter(item -> !taken.contains(key.apply(item))).toList();
  }

  private static List<String> names(List<CheckInstance> checks) {
    return checks.stream().map(CheckInstance::name).sorted().toList();
  }
}
