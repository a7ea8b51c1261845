/** Variables: small sets of secrets, encrypted in the database. */
@NullMarked
package dev.steppe.api.variable;

import org.jspecify.annotations.NullMarked;
