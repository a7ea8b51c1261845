package dev.steppe.client;

import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.proposal.ProposalView;
import dev.steppe.wire.proposal.ProposeRequest;
import java.util.List;

/** Changes that a second person approves. */
public record ProposalsApi(Transport http) {
  public ProposalView.ProposeResponse propose(ProposeRequest request) {
    return http.put(ApiPath.of("steppe/proposals"), request, ProposalView.ProposeResponse.class);
  }

  /** Newest first. */
  public ApiQuery<List<ProposalView>> list(boolean onlyOpen) {
    return http.list(
        ApiPath.of("steppe/proposals").with("open", onlyOpen).with("reverse", true),
        ProposalView.class);
  }

  public ApiQuery<ProposalView> info(String id) {
    return http.query(ApiPath.of("steppe/proposal/{}", id), ProposalView.class);
  }

  public ApiQuery<ProposalView.ProposedJob> job(String id) {
    return http.query(ApiPath.of("steppe/proposal/{}/job", id), ProposalView.ProposedJob.class);
  }

  public void approve(String id, String comment) {
    http.put(
        ApiPath.of("steppe/proposal/{}/approve", id), new ProposalView.ProposalVerdict(comment));
  }

  public void reject(String id, String comment) {
    http.put(
        ApiPath.of("steppe/proposal/{}/reject", id), new ProposalView.ProposalVerdict(comment));
  }

  public JobWriteResponse apply(String id, String override) {
    return http.put(
        ApiPath.of("steppe/proposal/{}/apply", id),
        new ProposalView.ApplyProposalRequest(override),
        JobWriteResponse.class);
  }

  /** Its page, on the server that last answered. */
  public String link(String id) {
    return http.servers().current() + "/ui/proposals/" + id;
  }
}
