/** The commands for tokens, policies, namespaces and the audit trail. */
@NullMarked
package dev.steppe.cli.client.access;

import org.jspecify.annotations.NullMarked;
