package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.acl.BindingRuleRequest;
import dev.steppe.wire.acl.BindingRuleView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "binding-rule",
    description = "Manage what those who sign in are given.",
    subcommands = {
      BindingRuleCommand.Create.class,
      BindingRuleCommand.Listing.class,
      BindingRuleCommand.Info.class,
      BindingRuleCommand.Update.class,
      BindingRuleCommand.Delete.class
    })
final class BindingRuleCommand {

  abstract static class Printing extends ObjectCommand<BindingRuleView> {
    @Override
    final KeyValues describe(BindingRuleView rule) {
      return new KeyValues()
          .add("ID", rule.id())
          .add("Description", rule.description())
          .add("Auth Method", rule.authMethod())
          .add("Selector", selectorOf(rule))
          .add("Bind Type", rule.bindType())
          .add("Bind Name", rule.bindName());
    }
  }

  abstract static class Writing extends Printing {
    @Option(names = "-description", paramLabel = "TEXT", description = "What it is for.")
    @Nullable String description;

    @Option(
        names = "-selector",
        paramLabel = "EXPRESSION",
        description = "Whom it is for, such as 'ops in list.groups'. Default: everyone.")
    @Nullable String selector;

    @Option(names = "-bind-type", paramLabel = "TYPE", description = "role, policy or management.")
    @Nullable String bindType;

    @Option(names = "-bind-name", paramLabel = "NAME", description = "The role or policy.")
    @Nullable String bindName;

    BindingRuleRequest request(@Nullable String method) {
      return new BindingRuleRequest(null, description, method, selector, bindType, bindName);
    }
  }

  @Command(name = "create", description = "Make a binding rule.")
  static final class Create extends Writing {
    @Option(
        names = "-auth-method",
        required = true,
        paramLabel = "NAME",
        description = "The auth method that it belongs to.")
    String method = "";

    @Override
    BindingRuleView answer() {
      return api.acl().createBindingRule(request(method));
    }
  }

  @Command(
      name = "update",
      description = "Change a binding rule, for those who sign in from now on.")
  static final class Update extends Writing {
    @Parameters(paramLabel = "ID", description = "The rule's ID.")
    String id = "";

    @Override
    BindingRuleView answer() {
      return api.acl().updateBindingRule(id, request(null));
    }
  }

  @Command(name = "list", description = "List binding rules.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.acl().bindingRules(),
          rules ->
              Table.of(rules)
                  .column("ID", BindingRuleView::id)
                  .column("Auth Method", BindingRuleView::authMethod)
                  .column("Gives", rule -> (rule.bindType() + " " + rule.bindName()).strip())
                  .column("To", BindingRuleCommand::selectorOf)
                  .print(screen, "No binding rules."));
    }
  }

  @Command(name = "info", description = "Show a binding rule.")
  static final class Info extends Printing {
    @Parameters(paramLabel = "ID", description = "The rule's ID.")
    String id = "";

    @Override
    BindingRuleView answer() {
      return api.acl().bindingRule(id).get();
    }
  }

  @Command(name = "delete", description = "Delete a binding rule.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "ID", description = "The rule's ID.")
    String id = "";

    @Override
    protected int run() {
      api.acl().deleteBindingRule(id);
      screen.line("Binding rule %s is deleted.".formatted(id));
      return 0;
    }
  }

  private static String selectorOf(BindingRuleView rule) {
    return rule.selector().isBlank() ? "(everyone)" : rule.selector();
  }
}
