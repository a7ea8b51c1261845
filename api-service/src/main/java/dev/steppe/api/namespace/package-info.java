/** Namespaces, which keep teams' jobs and variables apart. */
@NullMarked
package dev.steppe.api.namespace;

import org.jspecify.annotations.NullMarked;
