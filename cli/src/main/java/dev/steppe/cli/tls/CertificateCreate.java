package dev.steppe.cli.tls;

import dev.steppe.agent.tls.Credential;
import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.Names;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "create",
    description =
        "Make a server's certificate, global-server-steppe.pem, and its key. Servers may share one.")
final class CertificateCreate extends CredentialCommand {
  @Option(names = "-server", description = "Required: only servers need a certificate.")
  boolean server;

  @Option(
      names = {"-client", "-cli"},
      hidden = true)
  boolean caller;

  @Option(
      names = "-additional-dnsname",
      paramLabel = "NAME",
      description = "A name of the server, besides localhost. May be repeated.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "-additional-ipaddress",
      paramLabel = "IP",
      description = "An address of the server, besides 127.0.0.1. May be repeated.")
  List<String> addresses = new ArrayList<>();

  @Option(names = "-ca", paramLabel = "FILE", description = "Default: steppe-agent-ca.pem.")
  @Nullable Path authority;

  @Option(names = "-key", paramLabel = "FILE", description = "Default: steppe-agent-ca-key.pem.")
  @Nullable Path authorityKey;

  @Option(
      names = "-region",
      paramLabel = "NAME",
      description = "Part of the files' names. Default: global.")
  String region = "global";

  @Option(names = "-days", paramLabel = "N", description = "How long it is valid. Default: 365.")
  int days = 365;

  @Override
  String stem() {
    return region + "-server-" + domain;
  }

  @Override
  Credential create() {
    if (caller || !server) {
      throw new SetupException(
          "Pass -server, and neither -client nor -cli. A node gets its certificate by joining, and a client needs only the authority's.");
    }
    requireHostName("-region", region);
    names.forEach(name -> requireHostName("-additional-dnsname", name));
    String own = "server.%s.%s".formatted(region, domain);
    var hosts = new LinkedHashSet<>(List.of(own, "localhost", "127.0.0.1"));
    hosts.addAll(names);
    addresses.forEach(address -> hosts.add(checked(address)));
    Credential signer = signer();
    Instant last = signer.certificate().getNotAfter().toInstant();
    if (last.isBefore(Instant.now())) {
      throw new SetupException("The authority expired at %s. Make a new one.".formatted(last));
    }
    return signer.issue(own, List.copyOf(hosts), Collections.min(List.of(after(days), last)));
  }

  private Credential signer() {
    Path file = Objects.requireNonNullElse(authority, folder.resolve(authorityStem() + ".pem"));
    Path key =
        Objects.requireNonNullElse(authorityKey, folder.resolve(authorityStem() + "-key.pem"));
    X509Certificate certificate = read(file, pem -> pem.getCertificates().getFirst());
    if (certificate.getBasicConstraints() < 0) {
      throw new SetupException("%s is not an authority's certificate.".formatted(file));
    }
    return new Credential(
        certificate, read(key, pem -> Objects.requireNonNull(pem.getPrivateKey())));
  }

  private static <T> T read(Path file, Function<PemContent, T> part) {
    try {
      return part.apply(PemContent.of(SavedText.decode(file.toString(), Files.readAllBytes(file))));
    } catch (IOException | IllegalStateException e) {
      throw new SetupException(
          "Cannot read %s as PEM. Run `steppe tls ca create` first, or pass -ca and -key."
              .formatted(file),
          e);
    }
  }

  private static String checked(String address) {
    try {
      return InetAddress.ofLiteral(address).getHostAddress();
    } catch (IllegalArgumentException e) {
      throw new SetupException(
          "-additional-ipaddress takes an IP address, not %s.".formatted(Names.quoted(address)), e);
    }
  }
}
