package dev.steppe.jobspec.diff;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InlineSecretsTest {
  /** Each has its secrets between « and ». */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db/app?user=me&password=«x»&ssl=true",
        "jdbc:sqlserver://db;user=me;password=«a b»;encrypt=true",
        "-Ddb.password=«x» -Xmx1g",
        "-Xmx1g -Ddb.password=«x» -jar app.jar",
        "--token=«a b»",
        "host=db password=«x» dbname=app",
        "host=db password='«a b»' dbname=app",
        "redis://:«p@ss»@cache:6379",
        "me:«x»@tcp(db:3306)/app",
        "curl -u me:«x» -H 'Authorization: «Basic eDp5»' https://example.com",
        "curl -H \"X-Thing: Bearer «abc»\"",
        "login --password «x» --verbose",
        "A=1\nexport DB_PASSWORD=«a b»\r\nB=2",
        "db:\n  user: me\n  password: «a b»\nport: 1",
        "db: {user: me, password: «x» }",
        "tls:\n  key: «|\n    abc\n    def»\n  port: 1",
        "{\"user\": \"me\", \"apiKey\": \"«a\\\"b»\", \"port\": 1}",
        "password = \"«x»\" # ours",
        "<user>me</user><password>«x»</password>",
        "port 6379\nrequirepass «x»\n",
        "-----BEGIN RSA PRIVATE KEY-----«\nabc\n»-----END RSA PRIVATE KEY-----",
        "https://«ghp_0123456789abcdefghij»@example.com/repo",
        "sent «eyJhbGciOiJIUzI1NiJ9.e30.c2ln» today",
        "PASSWORD=«{{ keyOrDefault \"db\" \"x\" }}»",
        "PASSWORD={{ with nomadVar \"db\" }}{{ .password }}{{ end }}",
        "postgres://app:${DB_PASSWORD}@db/app",
        "traefik.http.middlewares.a.basicauth.users=«me:x»",
        "{{ $key := key \"a\" }}",
        "traefik.http.routers.auth.rule=Host(`a`)",
        "Cannot read the key: it is missing",
        "login --password --verbose",
        "http://auth:8080/keys"
      })
  void onlyTheSecretsAreMasked(String marked) {
    String masked = marked.replaceAll("(?s)«.*?»", SecretMasking.MASK);

    assertThat(SecretMasking.scrub(marked.replaceAll("[«»]", ""))).isEqualTo(masked);
    assertThat(SecretMasking.scrub(masked)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a:,", "{{", "eyJ-", " ", "key ", "password=${", "://a:", " -key='"})
  void aLongTextOfNearMissesIsRead(String unit) {
    assertThat(SecretMasking.scrub(unit.repeat((1 << 16) / unit.length()) + "\nTOKEN=hunter2"))
        .doesNotContain("hunter2");
  }
}
