/** The commands that start Steppe's roles, apart or all in one process. */
@NullMarked
package dev.steppe.cli.role;

import org.jspecify.annotations.NullMarked;
