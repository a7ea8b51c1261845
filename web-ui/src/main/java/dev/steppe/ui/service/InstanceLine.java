package dev.steppe.ui.service;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.wire.service.ServiceStatus;

/** One instance of a service, with its checks and whose tags are whose. */
public record InstanceLine(
    Link service, Link allocation, Link job, Link node, ServiceStatus.InstanceStatus instance) {

  public static InstanceLine of(String namespace, ServiceStatus.InstanceStatus instance) {
    return new InstanceLine(
        Links.service(namespace, instance.name()),
        Links.allocation(instance.allocId()),
        Links.job(new JobKey(namespace, instance.jobId())),
        Links.node(instance.nodeId(), instance.nodeName()),
        instance);
  }
}
