package dev.steppe.api.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.wire.acl.AuthMethodConfig;
import dev.steppe.wire.acl.AuthMethodRequest;
import dev.steppe.wire.json.WireJson;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LoginAttemptTest {
  @Test
  void aSignInMustEndWithinTenMinutes() {
    var config =
        WireJson.client()
            .readValue("{\"JWKSURL\": \"https://id.example.com\"}", AuthMethodConfig.class);
    AuthMethod method =
        AuthMethodReader.read(
            "m", new AuthMethodRequest("m", "JWT", "local", "", "1h", false, config), null);
    LoginAttempt begun = LoginAttempt.begin(method, "back", "nonce", Instant.EPOCH);

    assertThat(
            LoginAttempt.resume(method, "back", "nonce", begun.state(), Instant.ofEpochSecond(600)))
        .isEqualTo(begun);
    assertThatThrownBy(() ->
            LoginAttempt.resume(method, "back", "nonce", begun.state(), Instant.ofEpochSecond(601)))
        .hasMessageContaining("ten minutes");
  }
}
