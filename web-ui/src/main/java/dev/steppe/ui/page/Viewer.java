package dev.steppe.ui.page;

import dev.steppe.api.platform.error.Refusal;
import java.util.List;

/**
 * Who is looking, as the frame of every page shows it.
 *
 * @param id the same for one person under all their tokens, and empty if nobody is signed in
 */
public record Viewer(
    boolean accessControl,
    String id,
    String name,
    boolean seesNodes,
    boolean runsJobs,
    List<String> namespaces,
    Unseen unseen) {

  /** For a page that must be shown without asking the database. */
  static final Viewer UNKNOWN =
      new Viewer(false, "", "", false, false, List.of(), new Unseen("", "", ""));

  /** What an empty list says in place of "none yet", where the token may be why. Otherwise "". */
  public record Unseen(String jobs, String services, String variables) {}

  public boolean signedIn() {
    return !id.isEmpty();
  }

  /** Sends a stranger who could see nothing at all to sign in, rather than to an empty list. */
  public void requireSomething() {
    if (!signedIn() && !seesNodes && namespaces.isEmpty()) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied");
    }
  }

  /** Guards the editor, which evaluates a job before its namespace is known. */
  public void requireToRunJobs() {
    if (!runsJobs) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "Permission denied: this needs submit-job in some namespace.");
    }
  }
}
