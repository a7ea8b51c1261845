package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.IpRanges;
import inet.ipaddr.IPAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code sockaddr}, whose argument is a small template of its own about the node's addresses. */
final class SocketAddresses {
  private static final int LONGEST = 2000;
  private static final List<String> PRIVATE =
      List.of("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7");
  private static final List<String> LOCAL =
      List.of("127.0.0.0/8", "169.254.0.0/16", "::1/128", "fe80::/10");
  private static final Map<String, Builtin> FUNCTIONS =
      Builtins.byName(
          List.of(
              Builtin.of("GetAllInterfaces", 0, call -> interfaces(call).toList()),
              Builtin.of("GetPrivateInterfaces", 0, call -> reachable(call, true).toList()),
              Builtin.of("GetPublicInterfaces", 0, call -> reachable(call, false).toList()),
              Builtin.of("GetPrivateIP", 0, call -> first(reachable(call, true), "address")),
              Builtin.of("GetPublicIP", 0, call -> first(reachable(call, false), "address")),
              Builtin.of("GetInterfaceIP", 1, SocketAddresses::ofInterface),
              Builtin.of("include", 3, call -> selected(call, true)),
              Builtin.of("exclude", 3, call -> selected(call, false)),
              Builtin.of(
                  "limit",
                  2,
                  call -> call.list(1).stream().limit(Math.max(0, call.whole(0))).toList()),
              Builtin.of("attr", 2, call -> first(call.list(1).stream(), call.text(0))),
              Builtin.of("join", 3, SocketAddresses::join)));

  private SocketAddresses() {}

  static String evaluate(Call call) {
    if (call.text(0).length() > LONGEST) {
      throw new RenderException("the argument is longer than " + LONGEST + " characters");
    }
    call.budget().spend(call.text(0).length());
    try {
      Syntax.Tree tree =
          GoTemplateParser.parse(new Lexer("{{ " + call.text(0) + " }}", "", ""), FUNCTIONS);
      return new TemplateEvaluator(tree, call.evaluator().tracker(), call.budget(), false).run();
    } catch (TemplateException _) {
      // The detail would quote the argument, which may have been computed.
      throw new RenderException(
          "the argument has a mistake, or uses a part of sockaddr that is not supported");
    }
  }

  private static Stream<Struct> interfaces(Call call) {
    return call.ask(TemplateQuery.of(TemplateQuery.Kind.INTERFACES, ""))
        .valueStream()
        .map(each -> {
          String address = ResponseReader.text(each, "Address");
          return Struct.of(
              "name",
              ResponseReader.text(each, "Name"),
              "address",
              address,
              "type",
              address.contains(":") ? "IPv6" : "IPv4");
        });
  }

  private static Stream<Struct> reachable(Call call, boolean isPrivate) {
    return interfaces(call).filter(each -> !isIn(each, LOCAL) && isIn(each, PRIVATE) == isPrivate);
  }

  private static String ofInterface(Call call) {
    return first(
        interfaces(call)
            .filter(each ->
                !isIn(each, LOCAL)
                    && TextBuiltins.regex(call, 0).isFoundIn(attribute(each, "name"))),
        "address");
  }

  private static List<?> selected(Call call, boolean wanted) {
    String selector = call.text(0).toLowerCase(Locale.ROOT);
    List<String> choices = List.of(call.text(1).toLowerCase(Locale.ROOT).split("\\|"));
    Predicate<Object> matches =
        switch (selector) {
          case "network" -> each -> isIn(each, choices);
          case "type" -> each -> choices.contains(attribute(each, "type").toLowerCase(Locale.ROOT));
          case "name", "address" ->
              each -> TextBuiltins.regex(call, 1).isFoundIn(attribute(each, selector));
          default -> throw new RenderException("select by network, type, name or address");
        };
    return call.list(2).stream().filter(each -> matches.test(each) == wanted).toList();
  }

  private static String join(Call call) {
    List<String> parts = call.list(2).stream().map(each -> attribute(each, call.text(0))).toList();
    return TextBuiltins.join(call, call.text(1), parts);
  }

  private static String first(Stream<?> interfaces, String name) {
    return interfaces.findFirst().map(each -> attribute(each, name)).orElse("");
  }

  private static String attribute(Object of, String name) {
    return Call.asText(GoValues.field(of, name, true));
  }

  private static boolean isIn(Object each, List<String> networks) {
    // A link-local address carries its interface after a percent sign.
    IPAddress address = range(attribute(each, "address").replaceFirst("%.*", ""));
    return networks.stream().anyMatch(network -> range(network).contains(address));
  }

  private static IPAddress range(String text) {
    return IpRanges.parse(text)
        .orElseThrow(() -> new RenderException("a network is written like 10.0.0.0/8"));
  }
}
