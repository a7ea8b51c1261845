/** Services, their instances and their checks. */
@NullMarked
package dev.steppe.wire.service;

import org.jspecify.annotations.NullMarked;
