package dev.steppe.ui.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.UriComponentsBuilder;

/** Sends a link with a one-time token, which may be to any page, through the sign-in page. */
final class OneTimeLinkFilter extends OncePerRequestFilter {
  private static final String SIGN_IN = "/ui/sign-in";
  private static final String PARAMETER = "ott";

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    String secret =
        request.getMethod().equals("GET") && !request.getRequestURI().equals(SIGN_IN)
            ? request.getParameter(PARAMETER)
            : null;
    if (secret == null) {
      chain.doFilter(request, response);
      return;
    }
    String next =
        UriComponentsBuilder.fromPath(request.getRequestURI())
            .query(request.getQueryString())
            .replaceQueryParam(PARAMETER)
            .build()
            .toUriString();
    response.setStatus(HttpStatus.SEE_OTHER.value());
    response.setHeader(
        "Location",
        "%s?%s=%s&next=%s"
            .formatted(
                SIGN_IN,
                PARAMETER,
                URLEncoder.encode(secret, UTF_8),
                URLEncoder.encode(next, UTF_8)));
  }
}
