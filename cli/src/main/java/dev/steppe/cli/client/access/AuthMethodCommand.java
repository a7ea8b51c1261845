package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.acl.AuthMethodConfig;
import dev.steppe.wire.acl.AuthMethodRequest;
import dev.steppe.wire.acl.AuthMethodView;
import dev.steppe.wire.acl.AuthMethodView.AuthMethodStub;
import dev.steppe.wire.json.WireJson;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

@Command(
    name = "auth-method",
    description = "Manage the ways to sign in.",
    subcommands = {
      AuthMethodCommand.Create.class,
      AuthMethodCommand.Listing.class,
      AuthMethodCommand.Info.class,
      AuthMethodCommand.Update.class,
      AuthMethodCommand.Delete.class
    })
final class AuthMethodCommand {

  abstract static class Printing extends ObjectCommand<AuthMethodView> {
    @Override
    final KeyValues describe(AuthMethodView method) {
      KeyValues lines =
          new KeyValues()
              .add("Name", method.name())
              .add("Type", method.type())
              .add("Max Token TTL", method.maxTokenTtl())
              .add("Token Name Format", method.tokenNameFormat())
              .add("Default", Boolean.toString(method.preferred()));
      JsonNode config = WireJson.client().valueToTree(method.config());
      config.forEachEntry((key, value) -> {
        if (value.isString() || value.asBoolean(false) || !value.isEmpty()) {
          lines.add(key, value.isString() ? value.asString() : value.toString());
        }
      });
      return lines;
    }
  }

  abstract static class Writing extends Printing {
    @Option(
        names = "-type",
        paramLabel = "TYPE",
        description = "OIDC for people, or JWT for programs.")
    @Nullable String type;

    @Option(
        names = "-max-token-ttl",
        paramLabel = "DURATION",
        description = "How long its tokens last, such as 8h.")
    @Nullable String ttl;

    @Option(
        names = "-token-locality",
        paramLabel = "WORD",
        description = "local (the default) or global. With one region they are alike.")
    @Nullable String locality;

    @Option(
        names = "-token-name-format",
        paramLabel = "TEXT",
        description = "Its tokens' names. Default: the person's email address or name.")
    @Nullable String nameFormat;

    @Option(
        names = "-default",
        description = "Use it when a login names no method. -default=false undoes that.")
    @Nullable Boolean preferred;

    @Option(
        names = "-config",
        paramLabel = "JSON",
        description = "Its whole config: JSON, @FILE, or - for standard input.")
    @Nullable String config;

    AuthMethodRequest request(String name, @Nullable String usualLocality) {
      // The API would take a bare number for nanoseconds.
      if (ttl != null && Durations.parse(ttl).isEmpty()) {
        throw new ClientException("Invalid -max-token-ttl: give a duration such as 30m or 8h.");
      }
      return new AuthMethodRequest(
          name,
          type,
          locality == null ? usualLocality : locality,
          nameFormat,
          ttl,
          preferred,
          config == null ? null : read(InputFiles.valueOrFile(config)));
    }

    /** The API skips unknown keys, but from a person one is a typo that may drop a check. */
    private static AuthMethodConfig read(String text) {
      try {
        JsonNode given = WireJson.client().readTree(text);
        if (!given.isObject()) {
          throw new ClientException("-config must be a JSON object.");
        }
        AuthMethodConfig read = WireJson.client().treeToValue(given, AuthMethodConfig.class);
        Collection<String> known = WireJson.client().valueToTree(read).propertyNames();
        for (String key : given.propertyNames()) {
          if (known.stream().noneMatch(key::equalsIgnoreCase)) {
            throw new ClientException(
                "-config has the unknown key %s.%s"
                    .formatted(Names.quoted(key), Names.didYouMean(key, known)));
          }
        }
        return read;
      } catch (JacksonException e) {
        // Not its message, which could quote the client secret.
        String where =
            e.getPath().isEmpty()
                ? ""
                : " Look at %s.".formatted(e.getPath().getFirst().getPropertyName());
        throw new ClientException("-config is not the JSON of an auth method's config." + where);
      }
    }
  }

  @Command(name = "create", description = "Make an auth method.")
  static final class Create extends Writing {
    @Option(
        names = "-name",
        required = true,
        paramLabel = "NAME",
        description = "The name, which the dashboard's button shows.")
    String name = "";

    @Override
    AuthMethodView answer() {
      return api.acl().createAuthMethod(request(name, "local"));
    }
  }

  @Command(name = "update", description = "Change an auth method.")
  static final class Update extends Writing {
    @Parameters(paramLabel = "NAME", description = "The auth method's name.")
    String name = "";

    @Override
    AuthMethodView answer() {
      return api.acl().updateAuthMethod(name, request(name, null));
    }
  }

  @Command(name = "list", description = "List auth methods.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.acl().authMethods(),
          methods ->
              Table.of(methods)
                  .column("Name", AuthMethodStub::name)
                  .column("Type", AuthMethodStub::type)
                  .column("Default", method -> Boolean.toString(method.preferred()))
                  .print(screen, "No auth methods."));
    }
  }

  @Command(name = "info", description = "Show an auth method, without its client secret.")
  static final class Info extends Printing {
    @Parameters(paramLabel = "NAME", description = "The auth method's name.")
    String name = "";

    @Override
    AuthMethodView answer() {
      return api.acl().authMethod(name).get();
    }
  }

  @Command(name = "delete", description = "Delete an auth method and its binding rules.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The auth method's name.")
    String name = "";

    @Override
    protected int run() {
      api.acl().deleteAuthMethod(name);
      screen.line(
          "Auth method \"%s\" is deleted. Its tokens last until they expire.".formatted(name));
      return 0;
    }
  }
}
