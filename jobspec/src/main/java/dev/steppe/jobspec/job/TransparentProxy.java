package dev.steppe.jobspec.job;

import java.util.List;

/** Sends all of a task's traffic through its proxy. */
public record TransparentProxy(
    @Field(json = "UID", doc = "The user ID of the proxy.") String uid,
    @Field(min = 0, max = 65535, doc = "The proxy's port for outbound traffic.") int outboundPort,
    @Field(doc = "Inbound ports that bypass the proxy.") List<String> excludeInboundPorts,
    @Field(doc = "Outbound ports that bypass the proxy.") List<Integer> excludeOutboundPorts,
    @Field(json = "ExcludeOutboundCIDRs", doc = "Networks that bypass the proxy.")
        List<String> excludeOutboundCidrs,
    @Field(json = "ExcludeUIDs", doc = "Users whose traffic bypasses the proxy.")
        List<String> excludeUids,
    @Field(json = "NoDNS", doc = "Does not make Consul the name server.") boolean noDns) {

  public TransparentProxy {
    excludeInboundPorts = List.copyOf(excludeInboundPorts);
    excludeOutboundPorts = List.copyOf(excludeOutboundPorts);
    excludeOutboundCidrs = List.copyOf(excludeOutboundCidrs);
    excludeUids = List.copyOf(excludeUids);
  }
}
