package dev.steppe.api.platform.db;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.testing.TestServer;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class SharedCommitTest {
  private final Commits commits = TestServer.shared().bean(Commits.class);
  private final Topics topics = TestServer.shared().bean(Topics.class);
  private final String prefix = UUID.randomUUID() + "/";
  private final CompletableFuture<Boolean> goOn = new CompletableFuture<>();
  private final List<List<String>> batches = new CopyOnWriteArrayList<>();
  private final SharedCommit<String, Long> shared =
      new SharedCommit<>("test", commits, this::touch);

  @Test
  void requestsThatWaitTogetherShareOneCommit() {
    List<CompletableFuture<Long>> answers = submitBehindASlowOne("a", "b");

    assertThat(answers.get(0).join()).isEqualTo(answers.get(1).join()).isEqualTo(index("a"));
    assertThat(batches).containsExactly(List.of("slow"), List.of("a", "b"));
  }

  @Test
  void aRequestThatFailsWritesNothingAndHarmsNoOther() {
    List<CompletableFuture<Long>> answers = submitBehindASlowOne("a", "bad", "b");

    assertThatThrownBy(answers.get(1)::join).hasRootCauseMessage("bad request");
    assertThat(answers.get(0).join()).isEqualTo(index("a"));
    assertThat(answers.get(2).join()).isEqualTo(index("b"));
    assertThat(index("bad")).isEqualTo(1);
  }

  @Test
  void aBrokenConnectionFailsAllAtOnceInsteadOfOneAfterAnother() {
    List<CompletableFuture<Long>> answers = submitBehindASlowOne("a", "cut", "b");

    assertThat(answers)
        .allSatisfy(answer -> assertThatThrownBy(answer::join).matches(DatabaseOutage::caused));
    assertThat(batches).containsExactly(List.of("slow"), List.of("a", "cut", "b"));
  }

  private List<CompletableFuture<Long>> submitBehindASlowOne(String... requests) {
    var _ = submit("slow");
    eventually().until(() -> batches.size() == 1);
    List<CompletableFuture<Long>> answers = Stream.of(requests).map(this::submit).toList();
    goOn.complete(true);
    return answers;
  }

  /** Returns once the request waits for its answer. */
  private CompletableFuture<Long> submit(String request) {
    var thread = new AtomicReference<Thread>();
    var answer =
        CompletableFuture.supplyAsync(
            () -> shared.submit(request), task -> thread.set(Thread.ofPlatform().start(task)));
    eventually().until(() -> thread.get().getState() == Thread.State.WAITING);
    return answer;
  }

  private List<Long> touch(Commit commit, List<String> requests) {
    batches.add(requests);
    goOn.join();
    requests.forEach(request -> commit.touch(new Topic(prefix + request)));
    if (requests.contains("cut")) {
      TestServer.shared()
          .bean(JdbcTemplate.class)
          .execute("SELECT pg_terminate_backend(pg_backend_pid())");
    }
    if (requests.contains("bad")) {
      throw new IllegalArgumentException("bad request");
    }
    return Collections.nCopies(requests.size(), commit.index());
  }

  private long index(String request) {
    return topics.index(new Topic(prefix + request));
  }
}
