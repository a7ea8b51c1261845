package dev.steppe.agent.probe;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.jobspec.text.HostPort;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.springframework.core.NestedExceptionUtils;

/** Probes a check over the network once, judging it as Consul would. */
final class NetworkProbe {
  private NetworkProbe() {}

  static ProbeOutcome run(CheckTarget target, Duration timeout) throws InterruptedException {
    try {
      return Timeouts.within(timeout, () -> attempt(target));
    } catch (TimeoutException e) {
      return ProbeOutcome.timedOut(timeout);
    } catch (IOException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      String why = Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
      return ProbeOutcome.critical(target.type() + " check failed: " + why);
    }
  }

  private static ProbeOutcome attempt(CheckTarget target) throws Exception {
    return switch (target) {
      case CheckTarget.Http http -> HttpProbe.run(http);
      case CheckTarget.Tcp tcp -> connect(tcp);
      case CheckTarget.Grpc grpc -> GrpcProbe.run(grpc);
      case CheckTarget.Script _, CheckTarget.Alias _ ->
          throw new IllegalArgumentException("not a network check");
    };
  }

  private static ProbeOutcome connect(CheckTarget.Tcp target) throws IOException {
    new Socket(target.host(), target.port()).close();
    String endpoint = HostPort.of(target.host(), target.port());
    return new ProbeOutcome(Verdict.PASSING, "TCP connect " + endpoint + ": Success");
  }
}
