/** Services, their tags and what was written to Consul. */
@NullMarked
package dev.steppe.ui.service;

import org.jspecify.annotations.NullMarked;
