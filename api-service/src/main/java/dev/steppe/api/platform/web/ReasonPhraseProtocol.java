package dev.steppe.api.platform.web;

import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.coyote.Processor;
import org.apache.coyote.Response;
import org.apache.coyote.http11.Constants;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11OutputBuffer;
import org.apache.coyote.http11.Http11Processor;
import org.apache.coyote.http11.OutputFilter;
import org.springframework.http.HttpStatus;
import org.springframework.util.ReflectionUtils;

/**
 * HTTP/1.1 with "Not Found" after the 404, since nomad-pack knows a missing job by those words.
 * Tomcat has no setting or hook for that, so each processor's output buffer is swapped.
 */
public final class ReasonPhraseProtocol extends Http11NioProtocol {
  private static final Field OUTPUT =
      Objects.requireNonNull(ReflectionUtils.findField(Http11Processor.class, "outputBuffer"));

  static {
    ReflectionUtils.makeAccessible(OUTPUT);
  }

  @Override
  protected Processor createProcessor() {
    var processor = (Http11Processor) super.createProcessor();
    var plain =
        (Http11OutputBuffer) Objects.requireNonNull(ReflectionUtils.getField(OUTPUT, processor));
    Response response = processor.getRequest().getResponse();
    var output = new PhrasedOutput(response, getMaxHttpResponseHeaderSize());
    for (OutputFilter filter : plain.getFilters()) {
      output.addFilter(filter);
    }
    response.setOutputBuffer(output);
    ReflectionUtils.setField(OUTPUT, processor, output);
    return processor;
  }

  private static final class PhrasedOutput extends Http11OutputBuffer {
    PhrasedOutput(Response response, int headerBytes) {
      super(response, headerBytes);
    }

    @Override
    public void sendStatus(int status) {
      HttpStatus known = HttpStatus.resolve(status);
      String phrase = known == null ? "" : known.getReasonPhrase();
      write(
          ("HTTP/1.1 " + status + " " + phrase + Constants.CRLF)
              .getBytes(StandardCharsets.US_ASCII));
    }
  }
}
