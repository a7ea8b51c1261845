package dev.steppe.agent.volume;

import dev.steppe.wire.protocol.VolumeCalls;

/** A volume cannot be had, or given back. The message holds no secret. */
final class VolumeException extends Exception {
  private final transient VolumeCalls.Problem problem;

  VolumeException(VolumeCalls.Problem problem) {
    super(problem.message());
    this.problem = problem;
  }

  /** The cause may go away by itself. */
  static VolumeException passing(String message) {
    return new VolumeException(new VolumeCalls.Problem(message, true));
  }

  static VolumeException lasting(String message) {
    return new VolumeException(new VolumeCalls.Problem(message, false));
  }

  VolumeCalls.Problem problem() {
    return problem;
  }
}
