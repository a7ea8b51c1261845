package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.acl.PolicyLink;
import dev.steppe.wire.acl.RoleRequest;
import dev.steppe.wire.acl.RoleView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "role",
    description = "Manage roles, which are named sets of policies.",
    subcommands = {
      AclRoleCommand.Create.class,
      AclRoleCommand.Listing.class,
      AclRoleCommand.Info.class,
      AclRoleCommand.Update.class,
      AclRoleCommand.Delete.class
    })
final class AclRoleCommand {

  abstract static class Printing extends ObjectCommand<RoleView> {
    @Override
    final KeyValues describe(RoleView role) {
      return new KeyValues()
          .add("ID", role.id())
          .add("Name", role.name())
          .add("Description", role.description())
          .add("Policies", policiesOf(role));
    }
  }

  abstract static class Writing extends Printing {
    @Option(names = "-name", paramLabel = "NAME", description = "The role's name.")
    @Nullable String name;

    @Option(names = "-description", paramLabel = "TEXT", description = "What it is for.")
    @Nullable String description;

    @Option(
        names = "-policy",
        paramLabel = "NAME",
        description = "One of all its policies. May be repeated.")
    List<String> policies = new ArrayList<>();

    List<PolicyLink> links() {
      return policies.stream().map(PolicyLink::new).toList();
    }
  }

  @Command(name = "create", description = "Make a role.")
  static final class Create extends Writing {
    @Override
    RoleView answer() {
      return api.acl().createRole(new RoleRequest(null, name, description, links()));
    }
  }

  @Command(name = "update", description = "Change a role, for every token that holds it.")
  static final class Update extends Writing {
    @Parameters(paramLabel = "ROLE", description = "The role's name or ID.")
    String role = "";

    @Override
    RoleView answer() {
      RoleView now = find(api, role);
      return api.acl()
          .updateRole(
              now.id(),
              new RoleRequest(
                  null,
                  Objects.requireNonNullElse(name, now.name()),
                  Objects.requireNonNullElse(description, now.description()),
                  policies.isEmpty() ? now.policies() : links()));
    }
  }

  @Command(name = "list", description = "List roles.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.acl().roles(),
          roles ->
              Table.of(roles)
                  .column("ID", RoleView::id)
                  .column("Name", RoleView::name)
                  .column("Policies", AclRoleCommand::policiesOf)
                  .column("Description", RoleView::description)
                  .print(screen, "No roles."));
    }
  }

  @Command(name = "info", description = "Show a role.")
  static final class Info extends Printing {
    @Parameters(paramLabel = "ROLE", description = "The role's name or ID.")
    String role = "";

    @Override
    RoleView answer() {
      return find(api, role);
    }
  }

  @Command(name = "delete", description = "Delete a role. Its tokens lose what it allowed.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "ROLE", description = "The role's name or ID.")
    String role = "";

    @Override
    protected int run() {
      RoleView found = find(api, role);
      api.acl().deleteRole(found.id());
      screen.line("Role \"%s\" is deleted.".formatted(found.name()));
      return 0;
    }
  }

  private static RoleView find(SteppeClient api, String given) {
    List<RoleView> roles = api.acl().roles().get();
    return Stream.concat(
            roles.stream().filter(role -> role.id().equals(given)),
            roles.stream().filter(role -> role.name().equals(given)))
        .findFirst()
        .orElseGet(() -> api.acl().role(given).get());
  }

  private static String policiesOf(RoleView role) {
    return role.policies().stream().map(PolicyLink::name).collect(Collectors.joining(", "));
  }
}
