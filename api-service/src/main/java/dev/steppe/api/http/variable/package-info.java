/** The wire records of variables. */
@NullMarked
package dev.steppe.api.http.variable;

import org.jspecify.annotations.NullMarked;
