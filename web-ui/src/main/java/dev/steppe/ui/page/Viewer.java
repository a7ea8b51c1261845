package dev.steppe.ui.page;

import dev.steppe.api.store.Refusal;
import java.util.List;

/** Who is looking, as the frame of every page shows it. */
public record Viewer(
    boolean accessControl,
    boolean signedIn,
    String name,
    boolean seesNodes,
    boolean runsJobs,
    List<String> namespaces) {

  /** Sends a stranger who could see nothing at all to sign in, rather than to an empty list. */
  public void requireSomething() {
    if (!signedIn && !seesNodes && namespaces.isEmpty()) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied");
    }
  }
}
