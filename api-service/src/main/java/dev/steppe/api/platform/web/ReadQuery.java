package dev.steppe.api.platform.web;

import java.time.Duration;

/**
 * The parameters of a read that may block. A controller method receives one by declaring it.
 *
 * <p>{@code stale} lets Nomad answer from any server. Every Steppe server has the current state, so
 * the parameter is honoured without being read.
 *
 * @param index answer once the data's index is greater than this; 0 answers at once
 * @param maxWait answer after this long in any case
 */
public record ReadQuery(NamespaceScope scope, long index, Duration maxWait) {
  public static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  static ReadQuery from(Parameters parameters) {
    long index = parameters.count("index");
    Duration asked = parameters.duration("wait");
    Duration wait = asked.isZero() || asked.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : asked;
    return new ReadQuery(NamespaceScope.from(parameters), index, index == 0 ? Duration.ZERO : wait);
  }
}
