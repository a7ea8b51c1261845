package dev.steppe.ui.variable;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.variable.VariableLocks;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.page.Viewer;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.variable.VariableView;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
class VariablePagesController {
  record VariableLine(Link link, String namespace, RelativeTime modified) {}

  record VariablesPage(Listing<VariableLine> variables, boolean mayCreate) {}

  /** {@code value} is null until it is revealed: what is hidden is never sent to the browser. */
  record Item(String key, @Nullable String value) {}

  record VariablePage(
      VariableLine variable, List<Item> items, boolean revealed, boolean locked, boolean mayEdit) {}

  private final Variables variables;
  private final VariableLocks locks;
  private final Clock clock;

  VariablePagesController(Variables variables, VariableLocks locks, Clock clock) {
    this.locks = locks;
    this.variables = variables;
    this.clock = clock;
  }

  @GetMapping("/ui/variables")
  ModelAndView list(@ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    Caller caller = Caller.current();
    List<VariableLine> all =
        variables.list(NamespaceScope.ALL, "").stream()
            .filter(each -> caller.can(VariableCapability.LIST, each.namespace(), each.path()))
            .map(this::line)
            .toList();
    return Pages.live(
        "variables", new VariablesPage(Listing.of("variables", all), caller.writesSomeVariable()));
  }

  @GetMapping("/ui/variables/var/{*path}")
  ModelAndView hidden(@PathVariable String path) {
    return Pages.live("variable", page(path, false));
  }

  /** A POST, so that neither a link nor the browser's history shows the values again. */
  @PostMapping("/ui/variables/var/{*path}")
  ModelAndView reveal(@PathVariable String path) {
    return Pages.still("variable", page(path, true));
  }

  private VariablePage page(String path, boolean revealed) {
    JobKey named = Links.parse(path.replaceFirst("^/", ""));
    Caller.current().require(VariableCapability.READ, named.namespace(), named.id());
    VariableView variable =
        variables
            .find(named.namespace(), named.id())
            .orElseThrow(() -> Refusal.notFound("variable"));
    List<Item> items =
        new TreeMap<>(Objects.requireNonNull(variable.items()))
            .entrySet().stream()
                .map(item -> new Item(item.getKey(), revealed ? item.getValue() : null))
                .toList();
    boolean locked = locks.isLocked(named.namespace(), named.id());
    return new VariablePage(
        line(variable),
        items,
        revealed,
        locked,
        !locked && Caller.current().can(VariableCapability.WRITE, named.namespace(), named.id()));
  }

  private VariableLine line(VariableView variable) {
    boolean readable =
        Caller.current().can(VariableCapability.READ, variable.namespace(), variable.path());
    return new VariableLine(
        readable
            ? Links.variable(variable.namespace(), variable.path())
            : new Link(variable.path(), ""),
        variable.namespace(),
        RelativeTime.of(WireJson.instant(variable.modifyTime()), clock.instant()));
  }
}
