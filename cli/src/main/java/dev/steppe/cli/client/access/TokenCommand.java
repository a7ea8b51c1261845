package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Hints;
import dev.steppe.wire.acl.RoleLink;
import dev.steppe.wire.acl.TokenRequest;
import dev.steppe.wire.acl.TokenView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Manage tokens.",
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

    abstract TokenView token();

    @Override
    protected final int run() {
      TokenView token = token();
      if (json) {
        screen.json(token);
        return 0;
      }
      new KeyValues()
          .add("Accessor ID", token.accessorId())
          .add("Secret ID", token.secretId())
          .add("Name", token.name())
          .add("Type", token.type())
          .add("Policies", String.join(", ", token.policies()))
          .add("Roles", String.join(", ", roleNames(token)))
          .add(
              "Node Pools",
              String.join(", ", Objects.requireNonNullElse(token.nodePools(), List.of())))
          .add("Created", Phrases.time(token.createTime()))
          .add("Expires", expiry(token))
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
        names = "-role-name",
        paramLabel = "NAME",
        description = "A client token's role. May be repeated.")
    List<String> roles = new ArrayList<>();

    @Option(
        names = "-node-pool",
        paramLabel = "NAME",
        description = "A pool that a node token opens, or all. May be repeated. Default: default.")
    List<String> pools = new ArrayList<>();

    @Option(
        names = "-ttl",
        paramLabel = "DURATION",
        description = "How long it lasts, such as 8h. Default: for ever.")
    @Nullable String ttl;

    @Override
    TokenView token() {
      // The API would take a bare number for nanoseconds, and zero for no expiry.
      if (ttl != null && Durations.parse(ttl).filter(Duration::isPositive).isEmpty()) {
        throw new ClientException("Invalid -ttl: give a duration such as 30m or 8h.");
      }
      requirePolicies(api, policies);
      return api.acl()
          .createToken(
              new TokenRequest(null, name, type, policies, pools, links(roles), false, null, ttl));
    }
  }

  @Command(name = "list", description = "List tokens.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.acl().tokens(),
          tokens ->
              Table.of(tokens)
                  .column("Accessor ID", TokenView::accessorId)
                  .column("Name", TokenView::name)
                  .column("Type", TokenView::type)
                  .column("Policies", token -> String.join(", ", token.policies()))
                  .column("Roles", token -> String.join(", ", roleNames(token)))
                  .column("Expires", TokenCommand::expiry)
                  .print(screen, "No tokens."));
    }
  }

  @Command(name = "info", description = "Show a token, without its secret.")
  static final class Info extends Printing {
    @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
    String accessor = "";

    @Override
    TokenView token() {
      return api.acl().token(accessor).get();
    }
  }

  @Command(name = "self", description = "Show the token in use.")
  static final class Self extends Printing {
    @Override
    TokenView token() {
      return api.acl().token("self").get();
    }
  }

  @Command(name = "update", description = "Change a token's name, policies, roles or pools.")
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

    @Option(
        names = "-role-name",
        paramLabel = "NAME",
        description = "Replaces the token's roles. May be repeated.")
    List<String> roles = new ArrayList<>();

    @Option(
        names = "-node-pool",
        paramLabel = "NAME",
        description = "Replaces a node token's pools. May be repeated.")
    List<String> pools = new ArrayList<>();

    @Override
    TokenView token() {
      TokenView now = api.acl().token(accessor).get();
      requirePolicies(api, policies);
      String newName = Objects.requireNonNullElse(name, now.name());
      List<String> granted = policies.isEmpty() ? now.policies() : policies;
      var request =
          new TokenRequest(
              null,
              newName,
              now.type(),
              granted,
              pools,
              links(roles.isEmpty() ? roleNames(now) : roles),
              now.global(),
              null,
              null);
      return api.acl().updateToken(accessor, request);
    }
  }

  @Command(name = "delete", description = "Delete a token, which stops working at once.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
    String accessor = "";

    @Override
    protected int run() {
      api.acl().deleteToken(accessor);
      screen.line("Token %s is deleted.".formatted(accessor));
      return 0;
    }
  }

  /** The server takes any name, so that a policy can come later. From a person it is a typo. */
  private static void requirePolicies(SteppeClient api, List<String> names) {
    for (String name : names) {
      if (api.acl().policy(name).find().isEmpty()) {
        throw new ClientException(
            "There is no policy \"%s\". Make it with `%s`."
                .formatted(name, Hints.command("acl policy apply", List.of(), name, "FILE")));
      }
    }
  }

  private static List<String> roleNames(TokenView token) {
    return Stream.ofNullable(token.roles()).flatMap(List::stream).map(RoleLink::name).toList();
  }

  private static List<Map<String, String>> links(List<String> roles) {
    return roles.stream().map(name -> Map.of("Name", name)).toList();
  }

  private static String expiry(TokenView token) {
    return token.expirationTime() == null ? "never" : Phrases.time(token.expirationTime());
  }
}
