package dev.steppe.api.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.testing.TestServer;
import dev.steppe.wire.variable.VariableView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class VariableLocksTest {
  private static final Duration LONG = Duration.ofHours(1);
  private static final Map<String, String> NO_ITEMS = Map.of();

  private final TestServer server = TestServer.shared();
  private final VariableLocks locks = server.bean(VariableLocks.class);
  private final Variables variables = server.bean(Variables.class);
  private final String path = "locks/" + UUID.randomUUID();

  private Variables.Written acquire(VariableLocks through, Duration ttl, Duration delay) {
    return through.acquire("default", path, NO_ITEMS, new LockRequest("", ttl, delay));
  }

  private static String idOf(Variables.Written granted) {
    return granted.variable().lock().id();
  }

  private Map<String, String> items() {
    return variables.find("default", path).orElseThrow().items();
  }

  @Test
  void onlyTheHolderWritesAndTheItemsOutlastTheLock() {
    variables.put("default", path, Map.of("a", "1"), null);
    Variables.Written granted = acquire(locks, LONG, LONG);
    assertThat(granted.variable().items()).as("a writer may not be a reader").isNull();
    assertThat(items()).containsEntry("a", "1");

    assertThat(
            List.of(
                variables.put("default", path, Map.of("a", "2"), null),
                variables.purge("default", path, null),
                locks.put("default", path, Map.of("a", "2"), null, "guess"),
                locks.release("default", path, "guess")))
        .noneMatch(Variables.Written::applied);
    assertThatThrownBy(() -> locks.renew("default", path, "guess")).hasMessageContaining("no lock");
    assertThat(locks.put("default", path, Map.of("a", "3"), null, idOf(granted)).applied())
        .isTrue();

    assertThat(locks.release("default", path, idOf(granted)).applied()).isTrue();
    assertThat(items()).containsEntry("a", "3");
    assertThat(idOf(acquire(locks, LONG, LONG))).isNotEqualTo(idOf(granted));
  }

  @Test
  void onlyAManagementTokenIsShownTheId() {
    String id = idOf(acquire(locks, LONG, LONG));
    List<VariableView> listed = variables.list("default", path);

    assertThat(locks.shown(listed, Caller.UNRESTRICTED).getFirst().lock().id()).isEqualTo(id);
    assertThat(locks.shown(listed, Caller.anonymous(null)).getFirst().lock().id()).isEmpty();
  }

  @Test
  void inTheDelayAfterItExpiresNobodyHasIt() {
    String id = idOf(acquire(locks, Duration.ZERO, LONG));

    assertThatThrownBy(() -> locks.renew("default", path, id)).hasMessageContaining("expired");
    assertThat(locks.put("default", path, Map.of("a", "1"), null, id).applied()).isFalse();
    assertThat(acquire(locks, LONG, LONG).applied()).isFalse();
  }

  @Test
  void afterTheDelayItIsFreeAndItsIdIsVoid() {
    String id = idOf(acquire(locks, Duration.ZERO, Duration.ofMillis(100)));
    TestServer.eventually()
        .until(() ->
            locks.shown(variables.list("default", path), Caller.UNRESTRICTED).getFirst().lock()
                == null);

    assertThatThrownBy(() -> locks.put("default", path, Map.of("a", "1"), null, id))
        .hasMessageContaining("expired");
    assertThat(acquire(locks, LONG, LONG).applied()).isTrue();
  }

  @Test
  @Tag("slow")
  void twoServersGrantItOnceAndItOutlivesTheOneThatDid() {
    String id;
    try (var other = TestServer.start(server.database(), Map.of());
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      VariableLocks there = other.bean(VariableLocks.class);
      var rivals =
          IntStream.range(0, 8)
              .mapToObj(n ->
                  CompletableFuture.supplyAsync(
                      () -> acquire(n % 2 == 0 ? locks : there, LONG, LONG), threads))
              .toList();
      var granted =
          rivals.stream().map(CompletableFuture::join).filter(Variables.Written::applied).toList();
      assertThat(granted).hasSize(1);
      there.release("default", path, idOf(granted.getFirst()));
      id = idOf(acquire(there, LONG, LONG));
    }

    assertThat(acquire(locks, LONG, LONG).applied()).isFalse();
    assertThat(locks.renew("default", path, id).applied()).isTrue();
  }
}
