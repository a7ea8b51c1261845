package dev.steppe.agent.driver;

import dev.steppe.core.job.Task;
import dev.steppe.core.runtime.Environment;
import java.nio.file.Path;

/**
 * Everything a driver needs for one run of a task.
 *
 * @param run counts the task's starts
 * @param records a private folder for this task, in which the driver keeps what adoption needs
 */
public record Launch(
    Task task, int run, Environment environment, TaskFolders folders, Path records) {}
