package dev.steppe.api.login;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.acl.AuthMethodRequest;
import dev.steppe.wire.acl.AuthMethodView;
import dev.steppe.wire.acl.AuthMethodView.AuthMethodStub;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
@Allow(Who.MANAGERS)
class AuthMethodController {
  private final AuthMethods methods;
  private final BlockingReads reads;

  AuthMethodController(AuthMethods methods, BlockingReads reads) {
    this.methods = methods;
    this.reads = reads;
  }

  @Operation(summary = "List the ways to sign in; only a blocking query needs a token")
  @Allow(Who.ANYONE)
  @GetMapping("/v1/acl/auth-methods")
  ResponseEntity<List<AuthMethodStub>> listAuthMethods(
      ListQuery query, Caller caller, HttpServletRequest request) {
    if (!caller.isKnown() && !RequestFields.text(request.getParameter("index")).matches("0*")) {
      throw LoginRefusals.denied("a blocking query needs a token");
    }
    return reads.list(
        query,
        AuthMethods.TOPIC,
        () ->
            methods.list().stream()
                .map(AuthMethodViews::stub)
                .filter(method -> method.name().startsWith(query.prefix()))
                .toList(),
        AuthMethodStub::name);
  }

  @Operation(summary = "Read an auth method, without its client secret")
  @GetMapping("/v1/acl/auth-method/{name}")
  ResponseEntity<AuthMethodView> getAuthMethod(@PathVariable String name, ReadQuery query) {
    return reads.answer(query, AuthMethods.TOPIC, () -> AuthMethodViews.of(methods.get(name)));
  }

  @Operation(summary = "Make an auth method, or change the one of that name")
  @WriteMapping("/v1/acl/auth-method")
  ResponseEntity<AuthMethodView> createAuthMethod(@RequestBody AuthMethodRequest request) {
    return apply(RequestFields.required(request.name(), "Name"), request);
  }

  @Operation(summary = "Change an auth method")
  @WriteMapping("/v1/acl/auth-method/{name}")
  ResponseEntity<AuthMethodView> updateAuthMethod(
      @PathVariable String name, @RequestBody AuthMethodRequest request) {
    if (!List.of("", name).contains(RequestFields.text(request.name()))) {
      throw Refusal.invalid("The auth method's Name is not the one in the path.");
    }
    return apply(methods.get(name).value().name(), request);
  }

  @Operation(
      summary = "Delete an auth method and its binding rules; its tokens last until they expire")
  @DeleteMapping("/v1/acl/auth-method/{name}")
  ResponseEntity<Void> deleteAuthMethod(@PathVariable String name) {
    return Responses.done(methods.delete(name));
  }

  private ResponseEntity<AuthMethodView> apply(String name, AuthMethodRequest request) {
    Stored<AuthMethod> stored = methods.apply(name, request);
    return Responses.at(stored.modifyIndex(), AuthMethodViews.of(stored));
  }
}
