package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ClientException;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Table;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.acl.TokenRequest;
import dev.steppe.wire.acl.TokenView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "token",
    description = "Manage tokens.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.Listing.class,
      TokenCommand.Info.class,
      TokenCommand.Self.class,
      TokenCommand.Update.class,
      TokenCommand.Delete.class
    })
final class TokenCommand {
  /** A command whose answer is one token. */
  abstract static class Printing extends ClientCommand {
    @Option(names = "-json", description = "Print the token as JSON.")
    boolean json;

    abstract TokenView token(Api api);

    @Override
    protected final int run(Api api, Screen screen) {
      TokenView token = token(api);
      if (json) {
        screen.json(token);
        return 0;
      }
      Table.facts()
          .fact("Accessor ID", token.accessorId())
          .fact("Secret ID", token.secretId())
          .fact("Name", token.name())
          .fact("Type", token.type())
          .fact("Policies", String.join(", ", token.policies()))
          .fact("Created", Phrases.time(token.createTime()))
          .fact("Expires", expiry(token))
          .print(screen);
      return 0;
    }
  }

  @Command(name = "create", description = "Issue a token. Its secret is shown only now.")
  static final class Create extends Printing {
    @Option(
        names = "-name",
        paramLabel = "NAME",
        description = "Who or what holds it, as the audit trail will say.")
    String name = "";

    @Option(
        names = "-type",
        paramLabel = "TYPE",
        description = "client (the default), management, or node for joining nodes.")
    String type = "client";

    @Option(
        names = "-policy",
        paramLabel = "NAME",
        description = "A client token's policy. May be repeated.")
    List<String> policies = new ArrayList<>();

    @Option(
        names = "-ttl",
        paramLabel = "DURATION",
        description = "How long it lasts, such as 8h. Default: for ever.")
    @Nullable String ttl;

    @Override
    TokenView token(Api api) {
      // The API would take a bare number for nanoseconds, and zero for no expiry.
      if (ttl != null && Durations.parse(ttl).filter(Duration::isPositive).isEmpty()) {
        throw new ClientException("Invalid -ttl: give a duration such as 30m or 8h.");
      }
      requirePolicies(api, policies);
      return api.put(
          ApiPath.of("acl/token"),
          new TokenRequest(null, name, type, policies, null, false, null, ttl),
          TokenView.class);
    }
  }

  @Command(name = "list", description = "List tokens.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run(Api api, Screen screen) {
      return show(
          api,
          screen,
          ApiPath.of("acl/tokens"),
          TokenView[].class,
          tokens -> {
            Table table = Table.of("Accessor ID", "Name", "Type", "Policies", "Expires");
            Stream.of(tokens)
                .forEach(token ->
                    table.row(
                        token.accessorId(),
                        token.name(),
                        token.type(),
                        String.join(", ", token.policies()),
                        expiry(token)));
            table.print(screen, "No tokens.");
          });
    }
  }

  @Command(name = "info", description = "Show a token, without its secret.")
  static final class Info extends Printing {
    @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
    String accessor = "";

    @Override
    TokenView token(Api api) {
      return api.get(path(accessor), TokenView.class);
    }
  }

  @Command(name = "self", description = "Show the token in use.")
  static final class Self extends Printing {
    @Override
    TokenView token(Api api) {
      return api.get(path("self"), TokenView.class);
    }
  }

  @Command(name = "update", description = "Change a token's name or policies.")
  static final class Update extends Printing {
    @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
    String accessor = "";

    @Option(names = "-name", paramLabel = "NAME", description = "The new name.")
    @Nullable String name;

    @Option(
        names = "-policy",
        paramLabel = "NAME",
        description = "Replaces the token's policies. May be repeated.")
    List<String> policies = new ArrayList<>();

    @Override
    TokenView token(Api api) {
      TokenView now = api.get(path(accessor), TokenView.class);
      requirePolicies(api, policies);
      return api.put(
          path(accessor),
          new TokenRequest(
              null,
              Objects.requireNonNullElse(name, now.name()),
              now.type(),
              policies.isEmpty() ? now.policies() : policies,
              null,
              now.global(),
              null,
              null),
          TokenView.class);
    }
  }

  @Command(name = "delete", description = "Delete a token, which stops working at once.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
    String accessor = "";

    @Override
    protected int run(Api api, Screen screen) {
      api.delete(path(accessor));
      screen.line("Token %s is deleted.".formatted(accessor));
      return 0;
    }
  }

  /** The server takes any name, so that a policy can come later. From a person it is a typo. */
  private static void requirePolicies(Api api, List<String> names) {
    for (String name : names) {
      if (api.find(ApiPath.of("acl/policy/{}", name), JsonNode.class).isEmpty()) {
        throw new ClientException(
            "There is no policy \"%s\". Make it with `steppe acl policy apply`.".formatted(name));
      }
    }
  }

  private static ApiPath path(String accessor) {
    return ApiPath.of("acl/token/{}", accessor);
  }

  private static String expiry(TokenView token) {
    return token.expirationTime() == null ? "never" : Phrases.time(token.expirationTime());
  }
}
