package dev.steppe.ui.search;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.search.FuzzySearch;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Viewer;
import dev.steppe.wire.cluster.FuzzyResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/**
 * The one search box: names by any part, and IDs by their start. A single match is opened at once.
 */
@Controller
class SearchPageController {
  private static final int SHORTEST = 2;
  private static final int IDS_SHOWN = 20;

  /** {@code where} tells matches of one name apart. */
  record Match(String kind, Link link, String where) {}

  record SearchPage(String text, Listing<Match> matches) {}

  private final FuzzySearch names;
  private final Allocations allocations;
  private final Deployments deployments;
  private final Nodes nodes;

  SearchPageController(
      FuzzySearch names, Allocations allocations, Deployments deployments, Nodes nodes) {
    this.names = names;
    this.allocations = allocations;
    this.deployments = deployments;
    this.nodes = nodes;
  }

  @GetMapping("/ui/search")
  ModelAndView search(
      @RequestParam(defaultValue = "") String q,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    String text = q.strip();
    Caller caller = Caller.current();
    List<Match> found =
        text.length() < SHORTEST
            ? List.of()
            : Stream.concat(byName(caller, text), byId(caller, text.toLowerCase(Locale.ROOT)))
                .distinct()
                .toList();
    List<String> targets = found.stream().map(match -> match.link().href()).distinct().toList();
    return targets.size() == 1 && !targets.getFirst().isEmpty()
        ? Pages.redirect(targets.getFirst())
        : Pages.still("search", new SearchPage(text, Listing.of("matches", found)));
  }

  private Stream<Match> byName(Caller caller, String text) {
    return Stream.of("jobs", "nodes", "vars")
        .flatMap(context ->
            names.find(caller, NamespaceScope.ALL, context, text).matches().entrySet().stream())
        .sorted(Comparator.comparing(kind -> !kind.getKey().equals("jobs")))
        .flatMap(
            kind -> kind.getValue().stream().map(match -> match(caller, kind.getKey(), match)));
  }

  private static Match match(Caller caller, String kind, FuzzyResponse.FuzzyMatch match) {
    String first = match.scope().getFirst();
    if (kind.equals("nodes")) {
      return new Match("node", Links.node(UUID.fromString(first), match.id()), "");
    }
    if (kind.equals("vars")) {
      return new Match(
          "variable",
          caller.can(VariableCapability.READ, first, match.id())
              ? Links.variable(first, match.id())
              : new Link(match.id(), ""),
          first);
    }
    var job = new JobKey(first, match.scope().get(1));
    return new Match(
        kind.equals("classes") ? "class" : kind.substring(0, kind.length() - 1),
        new Link(match.id(), Links.job(job).href()),
        kind.equals("jobs") ? first : "%s / %s".formatted(first, job.id()));
  }

  private Stream<Match> byId(Caller caller, String start) {
    Stream<Match> ofAllocations =
        allocations
            .list(NamespaceScope.ALL, start, CreationOrder.NEWEST_FIRST)
            .map(StoredAllocation::allocation)
            .filter(each -> caller.can(Capability.READ_JOB, each.job().namespace()))
            .map(each -> new Match("allocation", Links.allocation(each.id()), each.name()));
    Stream<Match> ofDeployments =
        deployments
            .list(NamespaceScope.ALL, start, CreationOrder.NEWEST_FIRST)
            .map(Stored::value)
            .filter(each -> caller.can(Capability.READ_JOB, each.job().namespace()))
            .map(each ->
                new Match(
                    "deployment",
                    new Link(Links.shortId(each.id()), Links.deployment(each.id())),
                    each.job().id()));
    Stream<Match> ofNodes =
        nodes.list(start).stream()
            .filter(_ -> caller.can(Privilege.NODE_READ))
            .map(StoredNode::node)
            .map(each -> new Match("node", Links.node(each.id(), each.profile().name()), ""));
    return Stream.of(ofAllocations, ofDeployments, ofNodes)
        .flatMap(matches -> matches.limit(IDS_SHOWN));
  }
}
