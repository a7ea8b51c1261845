package dev.steppe.cli.client.access;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.acl.AuthMethodView.AuthMethodStub;
import dev.steppe.wire.acl.LoginRequest;
import dev.steppe.wire.acl.OidcRequest;
import dev.steppe.wire.acl.TokenView;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code steppe login}. */
@Command(name = "login", description = "Sign in with a provider, and print a token.")
public final class LoginCommand extends TokenCommand.Printing {
  @Option(
      names = "-method",
      paramLabel = "NAME",
      description = "The auth method. Default: the cluster's default one.")
  @Nullable String method;

  @Option(
      names = "-login-token",
      paramLabel = "JWT",
      description = "For a JWT method: the JWT, @FILE, or - for standard input.")
  @Nullable String loginToken;

  @Option(
      names = "-oidc-callback-addr",
      paramLabel = "HOST:PORT",
      description = "The loopback address that the browser returns to. Default: localhost:4649.")
  String callback = "localhost:4649";

  @Option(
      names = "-show-url",
      description = "Only print the provider's address, and open no browser.")
  boolean showUrl;

  @Override
  TokenView token() {
    AuthMethodStub chosen = choose(api.acl().authMethods().get());
    if (chosen.type().equals("JWT") != (loginToken != null)) {
      throw new ClientException(
          "The auth method \"%s\" is of type %s, so it %s -login-token."
              .formatted(chosen.name(), chosen.type(), loginToken == null ? "needs" : "takes no"));
    }
    return loginToken == null
        ? withBrowser(chosen.name())
        : api.acl().login(new LoginRequest(chosen.name(), InputFiles.valueOrFile(loginToken)));
  }

  private AuthMethodStub choose(List<AuthMethodStub> methods) {
    String known =
        methods.isEmpty()
            ? "The cluster has none."
            : "Give -method one of: "
                + methods.stream().map(AuthMethodStub::name).collect(Collectors.joining(", "));
    return methods.stream()
        .filter(each -> method == null ? each.preferred() : each.name().equals(method))
        .findFirst()
        .orElseThrow(() ->
            new ClientException(
                "There is no %s. %s"
                    .formatted(
                        method == null
                            ? "default auth method"
                            : "auth method " + Names.quoted(method),
                        known)));
  }

  private TokenView withBrowser(String name) {
    String nonce = UUID.randomUUID().toString();
    try (var listener = new LoginCallback(callback)) {
      String address =
          api.acl().beginLogin(new OidcRequest(name, listener.uri(), nonce, null, null, null));
      screen.note("Sign in at " + address);
      if (!showUrl) {
        WebBrowser.open(address);
      }
      Map<String, String> answer = listener.awaitReturnFrom(address);
      if (answer.containsKey("error")) {
        throw new ClientException(
            "The provider did not sign you in (%s)."
                .formatted(Screen.printable(answer.get("error"))));
      }
      return api.acl()
          .finishLogin(
              new OidcRequest(
                  name,
                  listener.uri(),
                  nonce,
                  answer.get("state"),
                  answer.get("code"),
                  answer.get("iss")));
    }
  }
}
