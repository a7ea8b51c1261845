/** Real PostgreSQL and Consul for the tests of every module. */
@NullMarked
package dev.steppe.testing;

import org.jspecify.annotations.NullMarked;
