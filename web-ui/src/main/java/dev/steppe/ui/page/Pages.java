package dev.steppe.ui.page;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.DigestUtils;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.ModelAndView;

/** The answers that a page's controller can give. {@code page} is a record of all that it shows. */
public final class Pages {
  /** Pages show text that users wrote, so the browser may load and run only our own files. */
  public static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  /** The request attribute that the layout shows above every page, unless it is empty. */
  static final String TROUBLE = "trouble";

  private static final String SEEN = "Steppe-Seen";

  private Pages() {}

  public static ModelAndView still(String template, Record page) {
    return new ModelAndView("ui/" + template).addObject("page", page);
  }

  /**
   * A page that refreshes itself. The browser sends the fingerprint of what it shows, and is told
   * "no content" while that is current, so that an idle page is left alone.
   */
  public static ModelAndView live(String template, Record page) {
    Object trouble =
        RequestContextHolder.currentRequestAttributes()
            .getAttribute(TROUBLE, RequestAttributes.SCOPE_REQUEST);
    String fingerprint =
        DigestUtils.md5DigestAsHex((page.toString() + trouble).getBytes(StandardCharsets.UTF_8));
    if (fingerprint.equals(seen())) {
      return new ModelAndView(
          (_, _, response) -> response.setStatus(HttpStatus.NO_CONTENT.value()));
    }
    return still(template, page).addObject("fingerprint", fingerprint);
  }

  /** {@code path} is already escaped. The script that sends forms goes there by itself. */
  public static ModelAndView redirect(String path) {
    return new ModelAndView((_, request, response) -> {
      boolean scripted = request.getHeader("Steppe-Form") != null;
      response.setStatus((scripted ? HttpStatus.NO_CONTENT : HttpStatus.SEE_OTHER).value());
      response.setHeader("Location", path);
    });
  }

  public static ModelAndView withStatus(HttpStatus status, ModelAndView page) {
    page.setStatus(status);
    return page;
  }

  static boolean isRefresh() {
    return seen() != null;
  }

  private static @Nullable String seen() {
    return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes())
        .getRequest()
        .getHeader(SEEN);
  }
}
