package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * What all of a node's allocations share.
 *
 * @param reports takes each new report of an allocation, and must not block
 */
public record NodeContext(
    Supplier<Node> node,
    List<Driver> drivers,
    List<AllocationHook> allocationHooks,
    List<PrestartHook> prestartHooks,
    RemoteDisks disks,
    LocalConsulAgent consul,
    BiConsumer<UUID, Report> reports,
    Clock clock) {}
