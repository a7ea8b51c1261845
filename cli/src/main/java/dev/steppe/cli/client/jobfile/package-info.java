/** Job files on this machine, with their variables. */
@NullMarked
package dev.steppe.cli.client.jobfile;

import org.jspecify.annotations.NullMarked;
