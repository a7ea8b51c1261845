package dev.steppe.agent.template;

import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.Sources;
import java.util.Map;

/** Something that is rendered for a task, and rendered again when its sources change. */
interface TaskFile {
  /** Its destination names it, and its other fields say what a change does. */
  Template block();

  Debounce debounce();

  Rendering render(Sources sources);

  boolean exists();

  /** A result that the task could not start with must not replace one that it could. */
  void check(Rendering.Done result) throws StartException;

  /** Replaces the file in one step. */
  void write(Rendering.Done result) throws StartException;

  /** What the file sets, as it is on disk. */
  Map<String, String> variables() throws StartException;

  StartException failure(String problem);
}
