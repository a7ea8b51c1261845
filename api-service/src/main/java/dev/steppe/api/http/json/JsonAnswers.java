package dev.steppe.api.http.json;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.json.JsonMapper;

/** Sends a short answer with its length, and so in one packet. A long one is streamed. */
final class JsonAnswers extends JacksonJsonHttpMessageConverter {
  private static final int SHORT_BYTES = 256 << 10;

  /**
   * Takes the usual JSON converter's place. As a bean it would come before those for plain bytes.
   */
  @Component
  record Installer(JsonMapper mapper) implements WebMvcConfigurer {
    @Override
    public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
      converters.withJsonConverter(new JsonAnswers(mapper));
    }
  }

  private JsonAnswers(JsonMapper mapper) {
    super(mapper);
  }

  @Override
  protected void writeInternal(
      Object value,
      ResolvableType type,
      HttpOutputMessage message,
      @Nullable Map<String, Object> hints)
      throws IOException {
    var body = new Body(message);
    super.writeInternal(value, type, body, hints);
    body.finish();
  }

  private static final class Body extends OutputStream implements HttpOutputMessage {
    private final HttpOutputMessage message;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean streaming;

    Body(HttpOutputMessage message) {
      this.message = message;
    }

    @Override
    public HttpHeaders getHeaders() {
      return message.getHeaders();
    }

    @Override
    public OutputStream getBody() {
      return this;
    }

    @Override
    public void write(int oneByte) {
      held.write(oneByte);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      held.write(bytes, offset, length);
      if (held.size() > SHORT_BYTES) {
        streaming = true;
        held.writeTo(message.getBody());
        held.reset();
      }
    }

    void finish() throws IOException {
      if (!streaming) {
        getHeaders().setContentLength(held.size());
      }
      held.writeTo(message.getBody());
    }
  }
}
