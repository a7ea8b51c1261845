package dev.steppe.agent.driver;

import dev.steppe.agent.supervision.Exit;
import java.util.function.UnaryOperator;

/** A process could not be started. The message is for the job's author. */
public final class StartException extends Exception {
  private final String reason;
  private final boolean permanent;

  private StartException(String reason, boolean permanent) {
    super(reason);
    this.reason = reason;
    this.permanent = permanent;
  }

  /** The job asks for something that this node does not have. */
  public static StartException permanent(String reason) {
    return new StartException(reason, true);
  }

  /** The node is short of something, and a later try may work. */
  public static StartException recoverable(String reason) {
    return new StartException(reason, false);
  }

  public StartException reworded(UnaryOperator<String> edit) {
    return new StartException(edit.apply(reason), permanent);
  }

  public Exit.NotPrepared asFailedSetup() {
    return new Exit.NotPrepared(reason, permanent);
  }

  public Exit.NotStarted asExit() {
    return new Exit.NotStarted(reason, permanent);
  }
}
