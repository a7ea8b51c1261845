package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.tls.Exposure;
import dev.steppe.jobspec.text.SavedText;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.regex.Pattern;
import org.apache.catalina.Globals;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Tells the operator from whoever else reaches a new server first. */
@Component
class BootstrapProof {
  /** What proxies add, and what a browser adds for a page. */
  private static final Pattern RELAYED =
      Pattern.compile("(?i)forwarded|x-forwarded-.*|x-real-ip|via|origin");

  private final String tokenFile;
  private final boolean behindProxy;

  BootstrapProof(Environment settings) throws IOException {
    tokenFile = settings.getProperty("steppe.acl.bootstrap-token-file", "");
    behindProxy = Exposure.isBehindProxy(settings);
    if (!tokenFile.isEmpty() && !Tokens.UUID_TEXT.matcher(configured()).matches()) {
      throw new IOException("The bootstrap token file %s must hold a UUID".formatted(tokenFile));
    }
  }

  void require(HttpServletRequest request, String secret) {
    if (!isConfigured(secret) && (behindProxy || !isDirectAndLocal(request))) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "Permission denied: bootstrap on the server's own machine, with no proxy between. Or give the server a UUID with -bootstrap-token-file, and run `steppe acl bootstrap FILE` with the same.");
    }
  }

  private boolean isConfigured(String secret) {
    try {
      return !tokenFile.isEmpty()
          && !secret.isEmpty()
          && MessageDigest.isEqual(TokenSecrets.hash(configured()), TokenSecrets.hash(secret));
    } catch (IOException removedSinceTheStart) {
      return false;
    }
  }

  private String configured() throws IOException {
    if (!Files.isReadable(Path.of(tokenFile))) {
      throw new IOException("Cannot read the bootstrap token file " + tokenFile);
    }
    return SavedText.decode(tokenFile, Files.readAllBytes(Path.of(tokenFile))).strip();
  }

  private static boolean isDirectAndLocal(HttpServletRequest given) {
    // Told to honour forwarding headers, Spring and Tomcat hide them and report their address.
    ServletRequest inner = given;
    while (inner instanceof ServletRequestWrapper wrapper) {
      inner = wrapper.getRequest();
    }
    var request = (HttpServletRequest) inner;
    return request.getAttribute(Globals.REQUEST_FORWARDED_ATTRIBUTE) == null
        && Collections.list(request.getHeaderNames()).stream().noneMatch(RELAYED.asMatchPredicate())
        && isSameMachine(request.getRemoteAddr(), request.getLocalAddr());
  }

  static boolean isSameMachine(String peer, String local) {
    return peer.equals(local) || InetAddress.ofLiteral(peer).isLoopbackAddress();
  }
}
