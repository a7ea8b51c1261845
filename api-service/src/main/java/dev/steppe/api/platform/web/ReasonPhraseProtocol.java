package dev.steppe.api.platform.web;

import dev.steppe.api.platform.overload.ParkedRequests;
import dev.steppe.api.platform.overload.ParkingProcessor;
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
import org.apache.tomcat.util.buf.MessageBytes;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.ReflectionUtils;

/**
 * HTTP/1.1 with "Not Found" after the 404, since nomad-pack knows a missing job by those words.
 * Tomcat has no setting or hook for that, so each processor's output buffer is swapped. That buffer
 * also keeps quiet about a request that is parked.
 */
public final class ReasonPhraseProtocol extends Http11NioProtocol {
  private static final Field OUTPUT =
      Objects.requireNonNull(ReflectionUtils.findField(Http11Processor.class, "outputBuffer"));

  static {
    ReflectionUtils.makeAccessible(OUTPUT);
  }

  private @Nullable ParkedRequests lot;

  void parkIn(ParkedRequests requests) {
    lot = requests;
  }

  @Override
  protected Processor createProcessor() {
    var processor = new ParkingProcessor(this, adapter, Objects.requireNonNull(lot));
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
    private boolean parked;

    PhrasedOutput(Response response, int headerBytes) {
      super(response, headerBytes);
    }

    @Override
    public void sendHeader(MessageBytes name, MessageBytes value) {
      if (!parked) {
        super.sendHeader(name, value);
      }
    }

    @Override
    public void endHeaders() {
      if (!parked) {
        super.endHeaders();
      }
    }

    @Override
    public void sendStatus(int status) {
      parked = status == ParkingProcessor.PARKED;
      if (parked) {
        return;
      }
      HttpStatus known = HttpStatus.resolve(status);
      String phrase = known == null ? "" : known.getReasonPhrase();
      write(
          ("HTTP/1.1 " + status + " " + phrase + Constants.CRLF)
              .getBytes(StandardCharsets.US_ASCII));
    }
  }
}
