package dev.steppe.agent.artifact;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server answered, but not with the file. */
final class StatusException extends IOException {
  private static final int NOT_FOUND = 404;

  /** S3's name for the error. The rest of its answer may quote a key. */
  private static final Pattern CODE = Pattern.compile("<Code>(\\w{1,64})</Code>");

  private final int status;

  StatusException(int status, String body) {
    super("the server answered with status " + status + codeIn(body));
    this.status = status;
  }

  boolean isNotFound() {
    return status == NOT_FOUND;
  }

  private static String codeIn(String body) {
    Matcher code = CODE.matcher(body);
    return code.find() ? " (" + code.group(1) + ")" : "";
  }
}
