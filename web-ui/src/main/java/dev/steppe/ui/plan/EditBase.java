package dev.steppe.ui.plan;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** What an edit began from. The form carries it, so that an edit undoes nobody else's. */
record EditBase(String job, long version, EditorForm text) {
  static @Nullable EditBase from(HttpServletRequest form) {
    String field = RequestFields.text(form.getParameter("base"));
    try {
      return field.isEmpty() ? null : JsonMapper.shared().readValue(field, EditBase.class);
    } catch (JacksonException _) {
      throw Refusal.invalid("The form is damaged. Copy your text, and open the editor again.");
    }
  }

  public String field() {
    return JsonMapper.shared().writeValueAsString(this);
  }
}
