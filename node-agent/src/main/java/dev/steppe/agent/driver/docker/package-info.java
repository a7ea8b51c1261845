/** Runs tasks as containers of the node's Docker engine, which also holds groups' own networks. */
@NullMarked
package dev.steppe.agent.driver.docker;

import org.jspecify.annotations.NullMarked;
