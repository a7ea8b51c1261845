package dev.steppe.api.server;

import dev.steppe.api.platform.tls.PemFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.cloud.consul.ConditionalOnConsulEnabled;
import org.springframework.cloud.consul.ConsulAutoConfiguration;
import org.springframework.cloud.consul.ConsulClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;

/**
 * Gives Spring Cloud Consul the settings that the other roles use. Its own client takes no PEM
 * files, has no timeout, and passes over a refusal.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnConsulEnabled
class ConsulConnection {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  /** Under {@code steppe.consul}. The token file is read each time, so that it can be rotated. */
  record Settings(
      URI address,
      @DefaultValue("") String token,
      @DefaultValue("") String tokenFile,
      @DefaultValue("") String caFile,
      @DefaultValue("") String clientCert,
      @DefaultValue("") String clientKey) {
    String currentToken() throws IOException {
      return PemFiles.ON_DISK.consulToken(token, tokenFile);
    }

    @Override
    public String toString() {
      return "Consul at " + address;
    }
  }

  @Bean
  ConsulClient consulClient(Environment environment) throws IOException {
    Settings settings = Binder.get(environment).bindOrCreate("steppe.consul", Settings.class);
    var _ = settings.currentToken();
    var requests =
        new JdkClientHttpRequestFactory(
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .sslContext(
                    PemFiles.context(
                        settings.caFile(), settings.clientCert(), settings.clientKey()))
                .build());
    requests.setReadTimeout(TIMEOUT);
    RestClient client =
        RestClient.builder()
            .baseUrl(settings.address())
            .requestFactory(requests)
            .requestInterceptor((request, body, next) -> {
              request.getHeaders().set("X-Consul-Token", settings.currentToken());
              return next.execute(request, body);
            })
            .build();
    return ConsulAutoConfiguration.createNewConsulClient(RestClientAdapter.create(client));
  }
}
