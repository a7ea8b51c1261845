package dev.steppe.agent.probe;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.jobspec.text.HostPort;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Probes a check over the network once, judging it as Consul would. */
final class NetworkProbe {
  private NetworkProbe() {}

  static ProbeOutcome run(CheckTarget target, Duration timeout) throws InterruptedException {
    // Interrupting a virtual thread closes its socket, so one limit covers every stage.
    var attempt = new FutureTask<>(() -> attempt(target));
    Thread.startVirtualThread(attempt);
    try {
      return attempt.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return ProbeOutcome.timedOut(timeout);
    } catch (ExecutionException e) {
      return ProbeOutcome.critical(target.type() + " check failed: " + rootMessage(e));
    } finally {
      attempt.cancel(true);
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

  private static String rootMessage(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null) {
      return rootMessage(cause);
    }
    return failure.getMessage() == null ? failure.getClass().getSimpleName() : failure.getMessage();
  }
}
