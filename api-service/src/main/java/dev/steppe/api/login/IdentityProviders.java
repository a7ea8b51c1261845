package dev.steppe.api.login;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Lets anyone cause calls to a provider, without letting them flood it or hold up the server. */
@Component
class IdentityProviders {
  private static final int AT_ONCE = 32;

  private final Cache<ProviderSettings, IdentityProvider> known =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

  /** By the authorities that they trust. A discovery that fails must not cost one each time. */
  private final LoadingCache<String, ProviderHttp> clients =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build(ProviderHttp::new);

  /** For each auth method, so that one provider that hangs keeps nobody from another. */
  private final LoadingCache<String, Semaphore> places =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofHours(1))
          .build(_ -> new Semaphore(AT_ONCE));

  /** {@code work} runs without the request's turn, and must not use the database. */
  <T> T ask(AuthMethod method, Function<IdentityProvider, T> work) {
    Semaphore place = places.get(method.name());
    if (!place.tryAcquire()) {
      throw new Refusal(Refusal.Kind.BUSY, "Too many are signing in at once. Try again shortly.");
    }
    try {
      return ActiveRequest.receive(() -> work.apply(provider(method.provider())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      place.release();
    }
  }

  /** Not loaded under the cache's lock, where each would wait for all before it to time out. */
  private IdentityProvider provider(ProviderSettings settings) {
    IdentityProvider provider = known.getIfPresent(settings);
    if (provider == null) {
      provider = new IdentityProvider(settings, clients.get(settings.authorities()));
      known.put(settings, provider);
    }
    return provider;
  }
}
