package dev.steppe.api.scheduling;

/** What a decision rests on changed before it could be committed, so it must be taken again. */
final class StaleSnapshotException extends RuntimeException {
  StaleSnapshotException(String why) {
    super(why, null, false, false);
  }
}
