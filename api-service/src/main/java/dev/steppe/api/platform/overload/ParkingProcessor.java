package dev.steppe.api.platform.overload;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import org.apache.coyote.Adapter;
import org.apache.coyote.Request;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.http.MimeHeaders;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/**
 * Lets a request that has to wait leave its processor, as if its connection were idle. When the
 * wait is over, the request's head is put back on the socket and it is served again.
 *
 * <p>The Servlet API's own way to wait keeps the processor, whose buffers take about 100 KB.
 */
public final class ParkingProcessor extends Http11Processor {
  /** The status with which a request leaves to wait. Metrics show it, and nothing must be sent. */
  public static final int PARKED = 102;

  /** One of the notes that Tomcat leaves to the protocol, and never clears. */
  private static final int NOTE = 15;

  /** The body has been read, and is kept apart. */
  private static final Set<String> OF_THE_BODY =
      Set.of("content-length", "transfer-encoding", "expect");

  private final ParkedRequests lot;
  private @Nullable ParkedRequest leaving;
  private @Nullable ParkedRequest returning;

  public ParkingProcessor(AbstractHttp11Protocol<?> protocol, Adapter adapter, ParkedRequests lot) {
    super(protocol, adapter);
    this.lot = lot;
    request.setNote(NOTE, this);
  }

  /** Null if the request came by another protocol. */
  static @Nullable ParkingProcessor of(Request request) {
    return (ParkingProcessor) request.getNote(NOTE);
  }

  /**
   * Also runs when a waiting client hangs up or sends more, and its request then finds out which.
   */
  @Override
  public SocketState service(SocketWrapperBase<?> socket) throws IOException {
    ParkedRequest before = lot.remove(socket);
    returning = before;
    try {
      if (before != null) {
        putBack(before, socket);
      }
      SocketState state = super.service(socket);
      if (leaving != null && !getErrorState().isError()) {
        socket.setReadTimeout(-1);
        lot.add(socket, leaving);
        leaving = null;
        state = SocketState.OPEN;
      }
      if (state == SocketState.OPEN) {
        // Through this, each idle connection would keep the processor that served it last.
        socket.setAppReadBufHandler(ApplicationBufferHandler.EMPTY);
      }
      return state;
    } finally {
      for (ParkedRequest ended : new @Nullable ParkedRequest[] {before, leaving}) {
        if (ended != null) {
          ended.resume();
          ended.release();
        }
      }
      leaving = null;
      returning = null;
    }
  }

  private static void putBack(ParkedRequest parked, SocketWrapperBase<?> socket) {
    parked.resume();
    // The poller still watches the socket, and would count the whole wait as silence.
    ((NioEndpoint.NioSocketWrapper) socket).updateLastRead();
    ByteBuffer head = parked.head();
    socket.getSocketBufferHandler().expand(head.remaining());
    socket.unRead(head);
  }

  /** What the present request was while it waited, if it did. */
  @Nullable ParkedRequest takeReturning() {
    ParkedRequest parked = returning;
    returning = null;
    if (parked != null) {
      // A long answer must not be cut off for the same silence.
      socketWrapper.setReadTimeout(-1);
    }
    return parked;
  }

  /**
   * Whether nothing is left to read, of this request or of a next, and the client is still there.
   */
  boolean canPark() {
    return lot.isOpen() && isRequestBodyFullyRead() && available(true) == 0;
  }

  void park(ParkedRequest parked) {
    leaving = parked;
  }

  /** Call when every valve has undone its changes to the headers. */
  void keepHeadIfLeaving() {
    if (leaving == null) {
      return;
    }
    var head = new StringBuilder(request.getMethod()).append(' ').append(request.requestURI());
    if (!request.queryString().isNull()) {
      head.append('?').append(request.queryString());
    }
    head.append(' ').append(request.protocol()).append("\r\n");
    MimeHeaders headers = request.getMimeHeaders();
    for (int n = 0; n < headers.size(); n++) {
      String name = headers.getName(n).toString();
      if (!OF_THE_BODY.contains(name.toLowerCase(Locale.ROOT))) {
        head.append(name).append(':').append(headers.getValue(n)).append("\r\n");
      }
    }
    leaving.keepHead(head.append("\r\n").toString().getBytes(StandardCharsets.ISO_8859_1));
  }
}
