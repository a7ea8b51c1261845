package dev.steppe.agent.template;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Identities;
import dev.steppe.jobspec.job.Identity;
import dev.steppe.jobspec.job.Secret;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.Sources;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.jobspec.template.TemplateQuery.Kind;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a {@code vault}, {@code identity} or {@code secret} block gives a task. It is rendered as a
 * template is, to a file that only the agent sees.
 */
final class CredentialFile implements TaskFile {
  private static final int OWNER_ONLY = 0600;
  private static final int READABLE = 0644;

  /**
   * Where the credential comes from, and goes.
   *
   * @param awaited how an event names its source
   * @param text takes it from the query's answer
   * @param copy the path at which the task finds it, or empty text
   * @param needed the variables without which the task must not start
   */
  private record Recipe(
      TemplateQuery query,
      String awaited,
      Function<JsonNode, String> text,
      Function<String, Map<String, String>> variables,
      String copy,
      List<String> needed) {}

  private final Launch launch;
  private final Template block;
  private final Recipe recipe;
  private final Debounce debounce = new Debounce(null);

  private CredentialFile(Launch launch, Template block, Recipe recipe) {
    this.launch = launch;
    this.block = block;
    this.recipe = recipe;
  }

  /** All of a task's. The namespace is that of its Vault token. */
  static List<TaskFile> of(Launch launch, String vaultNamespace) {
    List<TaskFile> files = new ArrayList<>();
    Identities.of(launch.group(), launch.task()).stream()
        .filter(identity -> identity.env() || identity.file())
        .forEach(identity -> files.add(of(launch, identity)));
    Optional.ofNullable(launch.task().vault())
        .ifPresent(vault -> files.add(of(launch, vault, vaultNamespace)));
    launch.task().secrets().forEach(secret -> files.add(of(launch, secret)));
    return files;
  }

  private static TaskFile of(Launch launch, Identity identity) {
    String name = identity.name();
    boolean usual = name.equals(Identities.DEFAULT);
    String path =
        identity.filepath().isEmpty()
            ? "secrets/" + (usual ? "nomad_token" : "nomad_" + name + ".jwt")
            : identity.filepath();
    return new CredentialFile(
        launch,
        block(
            "identity " + name,
            identity.changeMode().isEmpty() ? "noop" : identity.changeMode(),
            identity.changeSignal()),
        new Recipe(
            TemplateQuery.of(Kind.IDENTITY, name),
            "a signed identity",
            JsonNode::asString,
            token ->
                identity.env()
                    ? Map.of(usual ? "NOMAD_TOKEN" : "NOMAD_TOKEN_" + name, token)
                    : Map.of(),
            identity.file() ? path : "",
            List.of()));
  }

  private static TaskFile of(Launch launch, Vault vault, String namespace) {
    return new CredentialFile(
        launch,
        block("Vault token", vault.changeMode(), vault.changeSignal()),
        new Recipe(
            TemplateQuery.of(Kind.VAULT_TOKEN, ""),
            "a login to Vault",
            JsonNode::asString,
            token ->
                !vault.env()
                    ? Map.of()
                    : namespace.isEmpty()
                        ? Map.of("VAULT_TOKEN", token)
                        : Map.of("VAULT_TOKEN", token, "VAULT_NAMESPACE", namespace),
            vault.disableFile() ? "" : "secrets/vault_token",
            List.of()));
  }

  /** It is read once for the allocation, since its values go into the task's settings. */
  private static TaskFile of(Launch launch, Secret secret) {
    String items =
        secret.provider().equals("nomad")
            ? "/Items"
            : Objects.equals(secret.config().get("engine"), "kv_v2") ? "/data/data" : "/data";
    return new CredentialFile(
        launch,
        Copy.with(block("secret " + secret.name(), "noop", ""), Template::once, true),
        new Recipe(
            TemplateQuery.of(secret, launch.environment().interpolate(secret.path())),
            Names.quoted(secret.path()),
            answer -> answer.at(items).toString(),
            json ->
                JsonMapper.shared()
                    .readTree(json)
                    .propertyStream()
                    .collect(
                        Collectors.toMap(
                            item -> Environment.SECRETS + secret.name() + "." + item.getKey(),
                            item ->
                                item.getValue().isString()
                                    ? item.getValue().asString()
                                    : item.getValue().toString())),
            "",
            referencesTo(secret, launch.task())));
  }

  /** One that names no item would reach the task as its own text, and pass for a password. */
  private static List<String> referencesTo(Secret secret, Task task) {
    return Pattern.compile(
            "\\$\\{(" + Pattern.quote(Environment.SECRETS + secret.name() + ".") + "[^}]+)}")
        .matcher(
            JsonMapper.shared()
                .writeValueAsString(List.of(task.env(), task.config(), task.artifacts())))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  /** These blocks have no {@code splay}. */
  private static Template block(String name, String changeMode, String changeSignal) {
    Template named = Copy.with(Defaults.of(Template.class), Template::destination, name);
    Template prompt = Copy.with(named, Template::splay, Duration.ZERO);
    return Copy.with(
        Copy.with(prompt, Template::changeMode, changeMode), Template::changeSignal, changeSignal);
  }

  @Override
  public Template block() {
    return block;
  }

  @Override
  public Debounce debounce() {
    return debounce;
  }

  @Override
  public Rendering render(Sources sources) {
    TemplateQuery query = recipe.query();
    Optional<String> objection = sources.objection(query);
    if (objection.isPresent()) {
      return new Rendering.Failed(Set.of(), recipe.awaited() + " " + objection.get());
    }
    Map<TemplateQuery, String> described = Map.of(query, recipe.awaited());
    return sources
        .answer(query)
        .filter(answer -> !answer.isNull())
        .<Rendering>map(answer -> new Rendering.Done(described, recipe.text().apply(answer)))
        .orElseGet(() -> new Rendering.Waiting(Set.of(query), described));
  }

  @Override
  public boolean exists() {
    return Files.exists(own());
  }

  @Override
  public void check(Rendering.Done result) throws StartException {
    if (result.text().isEmpty()) {
      throw failure(recipe.awaited() + " has no items where its engine keeps them");
    }
    Set<String> given = recipe.variables().apply(result.text()).keySet();
    for (String reference : recipe.needed()) {
      if (!given.contains(reference)) {
        throw failure("%s has no item for ${%s}".formatted(recipe.awaited(), reference));
      }
    }
  }

  @Override
  public void write(Rendering.Done result) throws StartException {
    check(result);
    try {
      Disk.replace(own(), result.bytes());
      if (!recipe.copy().isEmpty()) {
        launch
            .folders()
            .confined()
            .put(
                launch
                    .folders()
                    .confined()
                    .resolve(
                        launch.folders().onHost(launch.environment().interpolate(recipe.copy()))),
                draft -> writeCopy(draft, result.bytes()));
      }
    } catch (ConfinedPaths.EscapeException _) {
      throw failure("its filepath leads outside the allocation's folder");
    } catch (IOException e) {
      throw StartException.recoverable(
          "The task's %s cannot be written: %s".formatted(block.destination(), e));
    }
  }

  @Override
  public Map<String, String> variables() throws StartException {
    try {
      return recipe.variables().apply(Files.readString(own()));
    } catch (IOException e) {
      throw StartException.recoverable(
          "The task's %s cannot be read: %s".formatted(block.destination(), e));
    }
  }

  @Override
  public StartException failure(String problem) {
    return StartException.permanent(
        "The task's %s failed: %s".formatted(block.destination(), problem));
  }

  @Override
  public String toString() {
    return Names.quoted(block.destination());
  }

  /**
   * A container's user may be known only to its image, and its folders keep the host's users out.
   */
  private void writeCopy(Path draft, byte[] content) throws IOException {
    Files.write(draft, content);
    Files.setAttribute(
        draft, "unix:mode", FileIsolation.IMAGE.appliesTo(launch.task()) ? READABLE : OWNER_ONLY);
    Optional<String> owner = TaskFolders.ownerOf(launch.task());
    if (owner.isPresent()) {
      Files.setOwner(
          draft,
          draft.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(owner.get()));
    }
  }

  private Path own() {
    return launch.secretRecords().resolve(block.destination());
  }
}
