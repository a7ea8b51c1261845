package dev.steppe.agent.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.link.ServerLink;
import dev.steppe.agent.vault.VaultSession;
import dev.steppe.jobspec.template.Bytes;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.jobspec.template.TextTemplate;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.SignedIdentity;
import dev.steppe.wire.protocol.TemplateLookup;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Knows whom to ask for each kind of thing. */
record Dependencies(
    LocalConsulAgent consul, ConsulConnections connections, Future<ServerLink> link, Clock clock) {
  private static final List<String> TASKS_OWN = List.of("/alloc", "/local", "/secrets");

  /** Only a task that has a {@code vault} block may ask for what is in Vault. */
  Dependency of(TemplateQuery query, Launch launch, VaultSession.@Nullable Access vault) {
    return switch (query.kind()) {
      case KEY -> key(query);
      case KEYS -> inConsul("kv/", query, "recurse&");
      case SERVICE -> inConsul("health/service/", query, "");
      case CONNECT -> inConsul("health/connect/", query, "");
      case SERVICES -> inConsul("catalog/services", query, "");
      case NODE -> inConsul("catalog/node/", query, "");
      case NODES -> inConsul("catalog/nodes", query, "");
      case DATACENTERS -> inConsul("catalog/datacenters", query, "");
      case CONSUL_AGENT -> inConsul("agent/self", query, "");
      case VARIABLE -> onServers(TemplateLookup.Kind.VARIABLE, query, launch);
      case VARIABLES -> onServers(TemplateLookup.Kind.VARIABLES, query, launch);
      case NOMAD_SERVICE -> onServers(TemplateLookup.Kind.SERVICE, query, launch);
      case NOMAD_SERVICES -> onServers(TemplateLookup.Kind.SERVICES, query, launch);
      case SECRET, SECRET_WRITE, SECRETS, VAULT_TOKEN ->
          new VaultDependency(Objects.requireNonNull(vault), query);
      case IDENTITY ->
          new IdentityDependency(
              name -> sign(launch, name),
              query.name(),
              launch.secretRecords().resolve(query.name() + ".signed"),
              clock);
      case FILE -> new InFile(launch.folders(), query.name());
      case INTERFACES -> new InterfacesDependency();
    };
  }

  Dependency key(TemplateQuery query) {
    return inConsul("kv/", query, "");
  }

  /** Has the servers sign one of the task's identities anew. */
  SignedIdentity sign(Launch launch, String name) throws IOException, InterruptedException {
    JsonNode signed =
        onServers(
                TemplateLookup.Kind.IDENTITY,
                TemplateQuery.of(TemplateQuery.Kind.IDENTITY, name),
                launch)
            .read(0)
            .data();
    return Protocol.decode(Protocol.encode(signed), SignedIdentity.class);
  }

  /** Where a path that a template reads is on the host, unless it leads outside the allocation. */
  static Optional<Path> inAllocation(TaskFolders folders, String written) {
    try {
      Path path = Path.of(written).normalize();
      if (path.isAbsolute()
          && !path.startsWith(folders.root())
          && TASKS_OWN.stream().noneMatch(path::startsWith)) {
        return Optional.empty();
      }
      return Optional.of(folders.confined().resolve(folders.onHost(path.toString())));
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private Dependency inConsul(String route, TemplateQuery query, String flags) {
    var path = new StringBuilder("/v1/" + route + escape(query.name()).replace("%2F", "/"));
    path.append('?').append(flags);
    new TreeMap<>(query.parameters())
        .forEach((name, value) -> path.append(name).append('=').append(escape(value)).append('&'));
    return new ConsulDependency(consul, connections, path.toString());
  }

  private Dependency onServers(TemplateLookup.Kind kind, TemplateQuery query, Launch launch) {
    return new OnServers(link, launch.allocation().id(), launch.task().name(), kind, query);
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private record OnServers(
      Future<ServerLink> link,
      UUID allocation,
      String task,
      TemplateLookup.Kind kind,
      TemplateQuery query)
      implements Dependency {

    @Override
    public Reply read(long index) throws IOException, InterruptedException {
      String choose = query.parameters().getOrDefault("choose", "");
      TemplateLookup.Answer answer =
          linked().lookUp(new TemplateLookup(allocation, task, kind, query.name(), choose, index));
      return new Reply(
          Objects.requireNonNullElse(answer.data(), NullNode.getInstance()), answer.index());
    }

    private ServerLink linked() throws IOException, InterruptedException {
      try {
        return link.get();
      } catch (ExecutionException e) {
        throw new IOException("The agent did not start", e);
      }
    }
  }

  private record InFile(TaskFolders folders, String path) implements Dependency {

    @Override
    public Reply read(long index) throws IOException {
      Optional<byte[]> content;
      try {
        content = folders.confined().read(folders.onHost(path), TextTemplate.MAX_BYTES);
      } catch (IOException e) {
        // Its message would give the path, which may have been built from a secret.
        throw new IOException("It is not a readable file of at most 4 MiB in the allocation", e);
      }
      return new Reply(
          content
              .<JsonNode>map(bytes -> StringNode.valueOf(Bytes.toText(bytes)))
              .orElse(NullNode.getInstance()),
          0);
    }

    @Override
    public Duration pollInterval() {
      return Duration.ofSeconds(2);
    }
  }
}
