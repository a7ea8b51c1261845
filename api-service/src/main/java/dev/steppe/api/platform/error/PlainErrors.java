package dev.steppe.api.platform.error;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.util.WebUtils;

/** Writes an error as Nomad does: a status, and the message alone as plain text. */
public final class PlainErrors {
  /** A response for a browser, which takes its errors as pages. */
  public interface AsPages {
    String page(HttpStatusCode status, String message);
  }

  private PlainErrors() {}

  public static void send(HttpServletResponse response, Refusal refusal) throws IOException {
    HttpError failure = HttpError.of(refusal);
    send(response, failure.status(), failure.message());
  }

  /** Replaces whatever the response held. One that is already under way can only be left to end. */
  public static void send(HttpServletResponse response, HttpStatusCode status, String message)
      throws IOException {
    if (response.isCommitted()) {
      return;
    }
    AsPages pages = WebUtils.getNativeResponse(response, AsPages.class);
    byte[] body =
        (pages == null ? message : pages.page(status, message)).getBytes(StandardCharsets.UTF_8);
    response.resetBuffer();
    response.setStatus(status.value());
    response.setContentType((pages == null ? "text/plain" : "text/html") + ";charset=UTF-8");
    // Messages quote what the user sent, which a browser must never take for a page.
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
    response.flushBuffer();
  }
}
