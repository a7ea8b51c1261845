package dev.steppe.ui.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.util.DigestUtils;
import org.springframework.web.servlet.ModelAndView;

/**
 * A page that refreshes itself. The browser sends the fingerprint of what it shows, and is told "no
 * content" while that is current, so that selected text and focus are not disturbed.
 */
public final class LivePage {
  private LivePage() {}

  /**
   * The page, or "no content".
   *
   * @param page a record of all that the template shows
   * @param seen the fingerprint of what the browser shows, if this is a refresh
   */
  public static ModelAndView of(String template, Record page, @Nullable String seen) {
    String fingerprint = DigestUtils.md5DigestAsHex(page.toString().getBytes(UTF_8));
    if (fingerprint.equals(seen)) {
      return new ModelAndView((_, _, response) -> unchanged(response));
    }
    return new ModelAndView("ui/" + template)
        .addObject("page", page)
        .addObject("fingerprint", fingerprint);
  }

  private static void unchanged(HttpServletResponse response) {
    response.setStatus(HttpStatus.NO_CONTENT.value());
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
  }
}
