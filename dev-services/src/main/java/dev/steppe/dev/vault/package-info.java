/** A Vault server for dev mode and tests. */
@NullMarked
package dev.steppe.dev.vault;

import org.jspecify.annotations.NullMarked;
