package dev.steppe.ui.service;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.wire.service.ServiceSummary;
import java.util.List;

/** A service at a glance. */
public record ServiceLine(
    Link link,
    String namespace,
    String provider,
    List<Link> jobs,
    int passing,
    int instances,
    int troubled) {

  public static ServiceLine of(String namespace, ServiceSummary summary) {
    return new ServiceLine(
        Links.service(namespace, summary.name()),
        namespace,
        summary.provider(),
        summary.jobs().stream().map(job -> Links.job(new JobKey(namespace, job))).toList(),
        summary.passing(),
        summary.expected(),
        summary.troubled());
  }

  public String status() {
    return passing == instances ? "passing" : passing == 0 ? "critical" : "degraded";
  }
}
