package dev.steppe.agent.supervision;

/** How one run of a task ended. */
public sealed interface Exit {

  /** Its process exited; {@code signal} is the one that killed it, or 0. */
  record Code(int code, int signal) implements Exit {
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 31;

    /** A shell and Docker both report death by a signal as 128 plus the signal's number. */
    public static Code of(int status) {
      int signal = status - SIGNALLED;
      return new Code(status, signal > 0 && signal <= LAST_SIGNAL ? signal : 0);
    }
  }

  /** Its process is gone and left no exit code. */
  record Unknown() implements Exit {}

  /** It vanished while no agent watched, as in a reboot. */
  record Interrupted() implements Exit {}

  /** The agent died before it had started the process. */
  record NeverRan() implements Exit {}

  /** It could not be started; {@code permanent} if trying again cannot help. */
  record NotStarted(String reason, boolean permanent) implements Exit {}

  /** Something that it needs, such as an artifact, could not be put in place. */
  record NotPrepared(String reason, boolean permanent) implements Exit {}

  /** Its start was given up, because its allocation or the agent is stopping. */
  record Cancelled() implements Exit {}
}
