package dev.steppe.agent.artifact;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.storage.SecretsFolder;
import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.ArtifactSource;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Puts a task's artifacts in place before its first run. A restart does not fetch them again. */
public record Artifacts(ArtifactSettings settings) implements PrestartHook {

  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException {
    List<Artifact> artifacts = launch.task().artifacts();
    List<Integer> missing =
        IntStream.range(0, artifacts.size())
            .filter(i -> !running && !Files.exists(marker(launch, i)))
            .boxed()
            .toList();
    if (!missing.isEmpty()) {
      launch.events().emit("Downloading Artifacts", "The node is downloading artifacts");
    }
    for (int index : missing) {
      ArtifactSource source =
          ArtifactSource.of(artifacts.get(index), launch.environment()::interpolate);
      String failure = "Cannot download the artifact %s: ".formatted(source.shown());
      try {
        fetch(source, launch);
        Files.createDirectories(launch.records());
        Disk.replace(marker(launch, index), "");
      } catch (InvalidArtifactException | ConfinedPaths.EscapeException e) {
        throw StartException.permanent(failure + e.getMessage());
      } catch (ConnectException e) {
        throw StartException.recoverable(failure + "cannot connect to its server");
      } catch (IOException e) {
        throw StartException.recoverable(
            failure + Objects.requireNonNullElse(e.getMessage(), e.toString()));
      } catch (IllegalArgumentException e) {
        // Its message may quote a header or the query.
        throw StartException.permanent(
            failure + "its URL, a header or a file's name cannot be used");
      }
    }
    return Prepared.NOTHING;
  }

  private void fetch(ArtifactSource source, Launch launch)
      throws IOException, InterruptedException {
    if (!source.refusals().isEmpty()) {
      ArtifactSource.Refusal refusal = source.refusals().getFirst();
      throw new InvalidArtifactException(
          "its %s %s".formatted(refusal.component(), refusal.problem()));
    }

    if (source.checksum().isEmpty() && !source.option("checksum").isEmpty()) {
      throw new InvalidArtifactException("its checksum has a reference that names nothing");
    }
    Destination destination = destination(source, launch);
    Path scratch = launch.records().resolve("download");
    try {
      Disk.deleteTree(scratch);
      Disk.folder(scratch, Disk.PRIVATE);
      Path file = scratch.resolve("file");
      if (source.isGit()) {
        Map<String, String> ssh =
            source.isSsh()
                ? SshAccess.variables(settings.ssh(), source.option("sshkey"), scratch)
                : Map.of();
        new GitClone(remote(source, launch), scratch, settings, ssh)
            .fetch(source.option("ref"), source.option("depth"), destination);
      } else if (source.isS3()) {
        var bucket = new S3Bucket(source, settings);
        if (bucket.fetchObject(file)) {
          unpack(source, file, source.fileName(), destination);
        } else {
          bucket.fetchFolder(file, destination);
        }
      } else {
        DownloadSource remote = remote(source, launch);
        HttpDownload.fetch(remote, file, settings);
        unpack(source, file, remote.uri().getHost(), destination);
      }
      destination.requireSomething();
    } finally {
      Disk.deleteTree(scratch);
    }
  }

  private static DownloadSource remote(ArtifactSource source, Launch launch)
      throws InvalidArtifactException {
    return DownloadSource.of(source, launch.environment()::interpolate);
  }

  private static void unpack(
      ArtifactSource source, Path file, String lastResortName, Destination destination)
      throws IOException {
    String name = source.option("filename");
    if (name.isEmpty()) {
      String suffix = source.format().isEmpty() ? "" : Pattern.quote("." + source.format());
      name = source.fileName().replaceFirst(suffix + "$", "");
    }
    Optional<ArtifactSource.Checksum> checksum = source.checksum();
    if (checksum.isPresent()) {
      HttpDownload.verify(file, checksum.get());
    }
    Archives.unpack(file, source.format(), name.isEmpty() ? lastResortName : name, destination);
  }

  private Destination destination(ArtifactSource source, Launch launch) throws IOException {
    Artifact artifact = source.artifact();
    return new Destination(
        launch.folders(),
        launch.folders().onHost(launch.environment().interpolate(artifact.destination())),
        artifact.mode().equals("file"),
        source.folder(),
        artifact.chown() ? userOf(launch) : null,
        new ArtifactQuota(settings));
  }

  private static UserPrincipal userOf(Launch launch) throws IOException {
    Path home = launch.folders().home();
    String user = launch.task().user().replaceFirst(":.*", "");
    try {
      return user.isEmpty()
          ? Files.getOwner(home)
          : home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
    } catch (IOException e) {
      throw new InvalidArtifactException(
          "chown needs the task's user to be a number or a user of the node");
    }
  }

  /** What went into memory is fetched again after a reboot, so its marker is kept there too. */
  private static Path marker(Launch launch, int index) {
    String destination =
        launch.environment().interpolate(launch.task().artifacts().get(index).destination());
    return SecretsFolder.around(launch.folders().root(), launch.folders().onHost(destination))
        .filter(secrets -> secrets.task().equals(launch.task().name()))
        .map(SecretsFolder::area)
        .orElse(launch.records())
        .resolve("artifact-" + index);
  }
}
