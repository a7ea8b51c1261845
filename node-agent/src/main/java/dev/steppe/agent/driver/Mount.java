package dev.steppe.agent.driver;

import java.nio.file.Path;

/**
 * A host volume as one task sees it.
 *
 * @param destination an absolute path inside the task
 */
public record Mount(Path source, String destination, boolean readOnly) {}
