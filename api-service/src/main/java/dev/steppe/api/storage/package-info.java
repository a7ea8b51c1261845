/** The routes for volumes and plugins, and the calls to nodes that attach and detach them. */
@NullMarked
package dev.steppe.api.storage;

import org.jspecify.annotations.NullMarked;
