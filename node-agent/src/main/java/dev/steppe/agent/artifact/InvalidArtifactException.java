package dev.steppe.agent.artifact;

import java.io.IOException;

/** The artifact itself cannot be accepted, so that fetching it again would not help. */
final class InvalidArtifactException extends IOException {
  InvalidArtifactException(String reason) {
    super(reason);
  }
}
