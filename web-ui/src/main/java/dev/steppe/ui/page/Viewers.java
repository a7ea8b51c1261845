package dev.steppe.ui.page;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Callers;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Works out what the frame of a page offers to whoever is looking. */
@Component
class Viewers {
  private final Callers callers;
  private final Namespaces namespaces;

  Viewers(Callers callers, Namespaces namespaces) {
    this.callers = callers;
    this.namespaces = namespaces;
  }

  Viewer current() {
    Caller caller = Caller.current();
    List<String> all =
        namespaces.list().stream().map(namespace -> namespace.value().name()).toList();
    List<String> visible = all.stream().filter(caller::sees).toList();
    return new Viewer(
        callers.enabled(),
        idOf(caller),
        caller.name(),
        caller.can(Privilege.NODE_READ),
        visible.stream().anyMatch(namespace -> caller.can(Capability.SUBMIT_JOB, namespace)),
        visible,
        new Viewer.Unseen(
            unseen(caller, Capability.LIST_JOBS, all, "list jobs"),
            unseen(caller, Capability.READ_JOB, all, "read services"),
            caller.isManagement()
                ? ""
                : "Your token may not list all variables, and there are none that it may"));
  }

  private static String idOf(Caller caller) {
    return caller.account().isEmpty()
        ? caller.accessor().map(UUID::toString).orElse("")
        : Links.escape(caller.account());
  }

  private static String unseen(
      Caller caller, Capability needed, List<String> namespaces, String act) {
    long allowed = namespaces.stream().filter(namespace -> caller.can(needed, namespace)).count();
    if (allowed == namespaces.size()) {
      return "";
    }
    return "Your token may not "
        + act
        + (allowed == 0 ? "" : " in every namespace, and there are none where it may");
  }
}
