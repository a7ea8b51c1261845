package dev.steppe.jobspec.job;

import org.jspecify.annotations.Nullable;

/** Joins a service to Consul's mesh. */
public record Connect(
    @Field(hcl = "native", json = "Native", doc = "The task speaks Connect itself, with no proxy.")
        boolean nativeApp,
    @Field(doc = "The proxy's registration.") @Nullable SidecarService sidecarService,
    @Field(doc = "Overrides for the task that runs the proxy.") @Nullable SidecarTask sidecarTask,
    @Field(supported = false, doc = "Makes the service a gateway.") @Nullable Gateway gateway) {}
