/** Jobs and their versions, and the one way to change them: {@link JobCommands}. */
@NullMarked
package dev.steppe.api.job;

import org.jspecify.annotations.NullMarked;
