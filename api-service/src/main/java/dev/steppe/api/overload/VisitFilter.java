package dev.steppe.api.overload;

import dev.steppe.api.http.error.PlainErrors;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.protocol.Protocol;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Gives each request a turn in its lane, or refuses it before it has done anything. It follows the
 * reading of an API request's body, so a slow sender holds no turn.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 30)
class VisitFilter extends OncePerRequestFilter {
  private static final String AGENT = Protocol.BASE.replace("{node}", "");
  private static final Pattern VITAL =
      Pattern.compile(AGENT + "[^/]+" + Protocol.HEARTBEAT + "|/actuator/health(/.*)?");
  private static final Pattern PLANNING =
      Pattern.compile("/v1/((steppe/)?job/[^/]+/plan|jobs/parse|validate/job)");

  private final Lane vital;
  private final Lane nodes;
  private final Lane planning;
  private final Lane clients;

  VisitFilter(LoadSettings settings) {
    // These take a moment each, so their number is no setting.
    vital = new Lane("heartbeats", 256, settings);
    nodes = new Lane("nodes", settings.maxWorking(), settings);
    planning = new Lane("plans", settings.maxPlanning(), settings);
    clients = new Lane("requests", settings.maxWorking(), settings);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Lane lane = laneOf(request.getRequestURI());
    try (var visit = new Visit(lane, lane == vital, Departures.probeOf(request))) {
      visit.enter();
      ScopedValue.where(Visit.CURRENT, visit)
          .call(() -> {
            chain.doFilter(request, new Answer(response, visit));
            return visit;
          });
    } catch (Refusal refusal) {
      PlainErrors.send(response, refusal);
    } catch (IOException | ServletException | RuntimeException e) {
      throw e;
    } catch (Exception interrupted) {
      Thread.currentThread().interrupt();
      throw new ServletException(interrupted);
    }
  }

  private Lane laneOf(String path) {
    if (VITAL.matcher(path).matches()) {
      return vital;
    }
    if (path.startsWith(AGENT)) {
      return nodes;
    }
    return PLANNING.matcher(path).matches() ? planning : clients;
  }

  private static final class Answer extends HttpServletResponseWrapper {
    private final Visit visit;

    Answer(HttpServletResponse response, Visit visit) {
      super(response);
      this.visit = visit;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
      visit.beginAnswer();
      return super.getOutputStream();
    }

    @Override
    public PrintWriter getWriter() throws IOException {
      visit.beginAnswer();
      return super.getWriter();
    }
  }
}
