/** Jobs that launch other jobs: on a timetable, or when dispatched. */
@NullMarked
package dev.steppe.core.periodic;

import org.jspecify.annotations.NullMarked;
