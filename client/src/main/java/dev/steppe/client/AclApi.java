package dev.steppe.client;

import dev.steppe.wire.acl.AuthMethodRequest;
import dev.steppe.wire.acl.AuthMethodView;
import dev.steppe.wire.acl.AuthUrlResponse;
import dev.steppe.wire.acl.BindingRuleRequest;
import dev.steppe.wire.acl.BindingRuleView;
import dev.steppe.wire.acl.BootstrapRequest;
import dev.steppe.wire.acl.LoginRequest;
import dev.steppe.wire.acl.OidcRequest;
import dev.steppe.wire.acl.OneTimeTokenResponse;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.PolicyView;
import dev.steppe.wire.acl.RoleRequest;
import dev.steppe.wire.acl.RoleView;
import dev.steppe.wire.acl.TokenRequest;
import dev.steppe.wire.acl.TokenView;
import dev.steppe.wire.event.AuditEntryView;
import java.util.List;
import java.util.Map;

/** Tokens, policies, roles, signing in and the audit trail. */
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

  public ApiQuery<List<RoleView>> roles() {
    return http.list(ApiPath.of("acl/roles"), RoleView.class);
  }

  public ApiQuery<RoleView> role(String id) {
    return http.query(ApiPath.of("acl/role/{}", id), RoleView.class);
  }

  public RoleView createRole(RoleRequest request) {
    return http.put(ApiPath.of("acl/role"), request, RoleView.class);
  }

  public RoleView updateRole(String id, RoleRequest request) {
    return http.put(ApiPath.of("acl/role/{}", id), request, RoleView.class);
  }

  public void deleteRole(String id) {
    http.delete(ApiPath.of("acl/role/{}", id));
  }

  public ApiQuery<List<AuthMethodView.AuthMethodStub>> authMethods() {
    return http.list(ApiPath.of("acl/auth-methods"), AuthMethodView.AuthMethodStub.class);
  }

  public ApiQuery<AuthMethodView> authMethod(String name) {
    return http.query(ApiPath.of("acl/auth-method/{}", name), AuthMethodView.class);
  }

  public AuthMethodView createAuthMethod(AuthMethodRequest request) {
    return http.put(ApiPath.of("acl/auth-method"), request, AuthMethodView.class);
  }

  public AuthMethodView updateAuthMethod(String name, AuthMethodRequest request) {
    return http.put(ApiPath.of("acl/auth-method/{}", name), request, AuthMethodView.class);
  }

  public void deleteAuthMethod(String name) {
    http.delete(ApiPath.of("acl/auth-method/{}", name));
  }

  public ApiQuery<List<BindingRuleView>> bindingRules() {
    return http.list(ApiPath.of("acl/binding-rules"), BindingRuleView.class);
  }

  public ApiQuery<BindingRuleView> bindingRule(String id) {
    return http.query(ApiPath.of("acl/binding-rule/{}", id), BindingRuleView.class);
  }

  public BindingRuleView createBindingRule(BindingRuleRequest request) {
    return http.put(ApiPath.of("acl/binding-rule"), request, BindingRuleView.class);
  }

  public BindingRuleView updateBindingRule(String id, BindingRuleRequest request) {
    return http.put(ApiPath.of("acl/binding-rule/{}", id), request, BindingRuleView.class);
  }

  public void deleteBindingRule(String id) {
    http.delete(ApiPath.of("acl/binding-rule/{}", id));
  }

  public TokenView login(LoginRequest request) {
    return http.put(ApiPath.of("acl/login"), request, TokenView.class);
  }

  /** Returns the address at which the person signs in. */
  public String beginLogin(OidcRequest request) {
    return http.put(ApiPath.of("acl/oidc/auth-url"), request, AuthUrlResponse.class).authUrl();
  }

  public TokenView finishLogin(OidcRequest request) {
    return http.put(ApiPath.of("acl/oidc/complete-auth"), request, TokenView.class);
  }

  /** A secret that stands for the token in use, once. */
  public String oneTimeToken() {
    return http.put(ApiPath.of("acl/token/onetime"), Map.of(), OneTimeTokenResponse.class)
        .oneTimeToken()
        .oneTimeSecretId();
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
