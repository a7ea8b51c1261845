package dev.steppe.api.platform.web;

import dev.steppe.api.platform.overload.ActiveRequest;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;

/**
 * A request as Nomad would see it: the body is JSON whatever it is labelled, any answer is
 * acceptable, and a job's ID is one path segment even if it has slashes.
 */
final class ApiRequest extends HttpServletRequestWrapper {
  private static final Map<String, String> FIXED_HEADERS =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    FIXED_HEADERS.put("Content-Type", MediaType.APPLICATION_JSON_VALUE);
    FIXED_HEADERS.put("Accept", MediaType.ALL_VALUE);
  }

  private final String uri;
  private @Nullable ServletInputStream body;

  ApiRequest(HttpServletRequest request) {
    super(request);
    this.uri = JobPaths.withIdAsOneSegment(request.getRequestURI());
  }

  @Override
  public String getRequestURI() {
    return uri;
  }

  /** The body is received only now, after the route's guard has let the request in. */
  @Override
  public ServletInputStream getInputStream() throws IOException {
    if (body == null) {
      body =
          new Buffered(
              new ByteArrayInputStream(
                  ActiveRequest.body(
                      () -> RequestBodies.receive((HttpServletRequest) getRequest()))));
    }
    return body;
  }

  @Override
  public String getContentType() {
    return MediaType.APPLICATION_JSON_VALUE;
  }

  @Override
  public String getCharacterEncoding() {
    return StandardCharsets.UTF_8.name();
  }

  @Override
  public @Nullable String getHeader(String name) {
    String fixed = FIXED_HEADERS.get(name);
    return fixed == null ? super.getHeader(name) : fixed;
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    String fixed = FIXED_HEADERS.get(name);
    return fixed == null ? super.getHeaders(name) : Collections.enumeration(List.of(fixed));
  }

  private static final class Buffered extends ServletInputStream {
    private final ByteArrayInputStream bytes;

    Buffered(ByteArrayInputStream bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      return bytes.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      return bytes.read(target, offset, length);
    }

    @Override
    public boolean isFinished() {
      return bytes.available() == 0;
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setReadListener(ReadListener listener) {
      throw new IllegalStateException("The body has already been read.");
    }
  }
}
