package dev.steppe.client;

import dev.steppe.wire.acl.BootstrapRequest;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.PolicyView;
import dev.steppe.wire.acl.TokenRequest;
import dev.steppe.wire.acl.TokenView;
import dev.steppe.wire.event.AuditEntryView;
import java.util.List;

/** Tokens, policies and the audit trail. */
public record AclApi(Transport http) {
  public TokenView bootstrap(BootstrapRequest request) {
    return http.put(ApiPath.of("acl/bootstrap"), request, TokenView.class);
  }

  public ApiQuery<List<TokenView>> tokens() {
    return http.list(ApiPath.of("acl/tokens"), TokenView.class);
  }

  /** The accessor {@code self} stands for the token in use. */
  public ApiQuery<TokenView> token(String accessor) {
    return http.query(ApiPath.of("acl/token/{}", accessor), TokenView.class);
  }

  public TokenView createToken(TokenRequest request) {
    return http.put(ApiPath.of("acl/token"), request, TokenView.class);
  }

  public TokenView updateToken(String accessor, TokenRequest request) {
    return http.put(ApiPath.of("acl/token/{}", accessor), request, TokenView.class);
  }

  public void deleteToken(String accessor) {
    http.delete(ApiPath.of("acl/token/{}", accessor));
  }

  public ApiQuery<List<PolicyView>> policies() {
    return http.list(ApiPath.of("acl/policies"), PolicyView.class);
  }

  public ApiQuery<PolicyView> policy(String name) {
    return http.query(ApiPath.of("acl/policy/{}", name), PolicyView.class);
  }

  public void applyPolicy(String name, PolicyRequest request) {
    http.put(ApiPath.of("acl/policy/{}", name), request);
  }

  public void deletePolicy(String name) {
    http.delete(ApiPath.of("acl/policy/{}", name));
  }

  /** Empty text, and 0 for {@code before}, select all. */
  public ApiQuery<List<AuditEntryView>> audit(String subject, String kind, long before) {
    return http.list(
        ApiPath.of("steppe/audit")
            .with("subject", subject)
            .with("kind", kind)
            .with("next_token", before),
        AuditEntryView.class);
  }
}
