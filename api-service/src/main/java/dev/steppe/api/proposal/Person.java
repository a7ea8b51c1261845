package dev.steppe.api.proposal;

import dev.steppe.api.platform.auth.Caller;
import java.util.UUID;

/**
 * Someone who has dealt with a proposal.
 *
 * @param name that of their token
 * @param subject who their provider says they are, or empty for a token that an operator made
 */
public record Person(String name, String subject, String accessor) {
  static Person of(Caller caller) {
    return new Person(
        caller.name().strip(), caller.account(), caller.accessor().map(UUID::toString).orElse(""));
  }

  /** Whether another of their tokens could be recognised. */
  boolean isNamed() {
    return !accessor.isEmpty() && !(name.isEmpty() && subject.isEmpty());
  }

  /** Any one likeness will do: two people of one name only need a third. */
  boolean mayBe(Person other) {
    return accessor.equals(other.accessor)
        || (!name.isEmpty() && name.equalsIgnoreCase(other.name))
        || (!subject.isEmpty() && subject.equals(other.subject));
  }

  /** Anyone may have taken their name, so one who signed in is known only by their account. */
  boolean is(Person other) {
    return other.subject.isEmpty()
        ? subject.isEmpty() && mayBe(other)
        : subject.equals(other.subject);
  }
}
