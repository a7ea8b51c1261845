/** Tasks' tokens and leases in Vault: their login, renewal and revocation. */
@NullMarked
package dev.steppe.agent.vault;

import org.jspecify.annotations.NullMarked;
