package dev.steppe.agent.template;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.PrestartHook.Prepared;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.link.ServerLink;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.vault.VaultSession;
import dev.steppe.agent.vault.Vaults;
import dev.steppe.jobspec.job.Identities;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.wire.protocol.Rehearsal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps that give a task its credentials and templates, and keep them fresh for as long as it
 * runs.
 */
public final class Templates {
  private static final Logger log = LoggerFactory.getLogger(Templates.class);

  private final Watches watches;
  private final Dependencies dependencies;
  private final Vaults vaults;
  private final Threads threads;
  private final Clock clock;

  /** The link comes later, because tasks are adopted before the node registers. */
  public Templates(
      LocalConsulAgent consul,
      Vaults vaults,
      Future<ServerLink> link,
      Threads threads,
      Clock clock) {
    this.vaults = vaults;
    this.watches = new Watches(threads);
    this.dependencies = new Dependencies(consul, new ConsulConnections(), link, clock);
    this.threads = threads;
    this.clock = clock;
  }

  /**
   * The step for {@code identity}, {@code vault} and {@code secret} blocks, which all later steps
   * may use.
   */
  public Prepared credentials(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException {
    if (!hasCredentials(launch)) {
      return Prepared.NOTHING;
    }
    try {
      Disk.folder(launch.secretRecords(), Disk.PRIVATE);
    } catch (IOException e) {
      throw StartException.recoverable("Cannot make a place for the task's credentials: " + e);
    }
    VaultSession.Access vault = vaultOf(launch, running);
    return keepFresh(
        CredentialFile.of(launch, vault == null ? "" : vault.namespace()),
        new ChangeNotifier("credentials", launch, control),
        vault,
        running);
  }

  /** The step for {@code template} blocks. */
  public Prepared templates(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException {
    List<TaskFile> files = new ArrayList<>();
    for (Template block : launch.task().templates()) {
      files.add(new TemplateFile(block, launch));
    }
    return files.isEmpty()
        ? Prepared.NOTHING
        : keepFresh(
            files,
            new ChangeNotifier("templates", launch, control),
            vaultOf(launch, true),
            running);
  }

  /** Tries what a planned task would wait for, as that task would. It tells no value. */
  public Rehearsal.Obstacles rehearse(Rehearsal rehearsal) throws InterruptedException {
    List<String> keys = new ArrayList<>();
    for (TemplateQuery key : rehearsal.keys()) {
      keys.add(obstacleTo(key));
    }
    List<String> logins = new ArrayList<>();
    for (Vault login : rehearsal.logins()) {
      logins.add(vaults.obstacleTo(login, rehearsal.expiredIdentity()));
    }
    return new Rehearsal.Obstacles(keys, logins);
  }

  private String obstacleTo(TemplateQuery key) throws InterruptedException {
    if (TaskSources.withDots(key) != null) {
      return "It has . or .. as a part of its path";
    }
    try {
      return dependencies.key(key).read(0).data().isNull() ? "It does not exist" : "";
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static boolean hasCredentials(Launch launch) {
    return launch.task().vault() != null
        || !launch.task().secrets().isEmpty()
        || !Identities.of(launch.group(), launch.task()).isEmpty();
  }

  private VaultSession.@Nullable Access vaultOf(Launch launch, boolean runHasBegun)
      throws StartException, InterruptedException {
    Vault block = launch.task().vault();
    return block == null
        ? null
        : vaults.open(launch, block, name -> dependencies.sign(launch, name).token(), runHasBegun);
  }

  private Prepared keepFresh(
      List<TaskFile> files,
      ChangeNotifier notifier,
      VaultSession.@Nullable Access vault,
      boolean running)
      throws StartException, InterruptedException {
    Launch launch = notifier.launch();
    // The state holds what `env` has read, which may then be a credential.
    Path records = hasCredentials(launch) ? launch.secretRecords() : launch.records();
    RenderState state =
        RenderState.load(records.resolve(notifier.step() + ".json"), clock.instant(), running);
    var sources =
        new TaskSources(launch, state, watches, query -> dependencies.of(query, launch, vault));
    boolean handedOver = false;
    try {
      var templates = new TaskTemplates(launch, files, sources, state);
      if (!running) {
        templates.renderBeforeStart();
      }
      Map<String, String> variables = templates.variables(running);
      Future<?> following = threads.submit(() -> follow(templates, notifier));
      handedOver = true;
      return new Prepared(
          variables,
          () -> {
            following.cancel(true);
            sources.close();
          });
    } finally {
      if (!handedOver) {
        sources.close();
      }
    }
  }

  private static void follow(TaskTemplates templates, ChangeNotifier notifier)
      throws InterruptedException {
    Launch launch = notifier.launch();
    try {
      templates.follow(notifier);
    } catch (RuntimeException e) {
      log.error("Templates of {} are no longer followed", launch.allocation().id(), e);
      launch.events().emit(TaskTemplates.EVENT, "No longer kept fresh. The agent's log says why");
    }
  }
}
