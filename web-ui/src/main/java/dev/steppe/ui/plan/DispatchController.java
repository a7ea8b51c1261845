package dev.steppe.ui.plan;

import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.periodic.DispatchRefusedException;
import dev.steppe.jobspec.job.Parameterized;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/**
 * Asks for a dispatch's meta and payload, shows the plan of the job it would launch, and launches
 * it.
 */
@Controller
class DispatchController {
  record MetaField(String key, boolean required, String value) {}

  /** {@code once} is an idempotency token, so that confirming twice launches one job. */
  record DispatchPage(
      Link job,
      String reference,
      List<MetaField> meta,
      boolean takesPayload,
      String payload,
      String problem,
      @Nullable PlanSummary picture,
      String digest,
      String once) {}

  private final Jobs jobs;
  private final JobCommands commands;

  DispatchController(Jobs jobs, JobCommands commands) {
    this.jobs = jobs;
    this.commands = commands;
  }

  @GetMapping("/ui/dispatch")
  ModelAndView form(@RequestParam String job, HttpServletRequest form) {
    return page(parent(job), form, "", null);
  }

  @PostMapping("/ui/dispatch")
  ModelAndView plan(@RequestParam String job, HttpServletRequest form) {
    StoredJob parent = parent(job);
    try {
      var command = new JobCommand.DispatchChild(dispatch(parent, form), "");
      JobPlan plan = commands.plan(Caller.current(), parent.key(), command, Preconditions.NONE);
      return page(parent, form, "", plan);
    } catch (DispatchRefusedException e) {
      return page(parent, form, String.valueOf(e.getMessage()), null);
    }
  }

  @PostMapping("/ui/dispatch/confirm")
  ModelAndView confirm(
      @RequestParam String job,
      @RequestParam String once,
      @RequestParam String digest,
      HttpServletRequest form) {
    StoredJob parent = parent(job);
    var command = new JobCommand.DispatchChild(dispatch(parent, form), once);
    try {
      JobKey child =
          commands
              .execute(Caller.current(), parent.key(), command, Preconditions.asPlanned(digest))
              .job();
      return Pages.redirect(Links.job(child).href());
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.CONFLICT) {
        throw refusal;
      }
      return page(parent, form, refusal.getMessage(), null);
    }
  }

  private StoredJob parent(String reference) {
    JobKey key = Links.parse(reference);
    Caller.current().require(Capability.READ_JOB, key.namespace());
    Caller.current().require(Capability.DISPATCH_JOB, key.namespace());
    return jobs.get(key);
  }

  private static ModelAndView page(
      StoredJob parent, HttpServletRequest form, String problem, @Nullable JobPlan plan) {
    boolean takesPayload = rules(parent).payload() != Parameterized.Payload.FORBIDDEN;
    return Pages.still(
        "dispatch",
        new DispatchPage(
            Links.job(parent.key()),
            parent.key().toString(),
            meta(parent, form),
            takesPayload,
            payload(form),
            problem,
            plan == null ? null : PlanSummary.of(plan.plan()),
            plan == null ? "" : plan.digest(),
            UUID.randomUUID().toString()));
  }

  private static Dispatch dispatch(StoredJob parent, HttpServletRequest form) {
    Map<String, String> meta =
        meta(parent, form).stream()
            .filter(field -> !field.value().isEmpty())
            .collect(Collectors.toMap(MetaField::key, MetaField::value));
    return new Dispatch(
        Base64.getEncoder().encodeToString(payload(form).getBytes(StandardCharsets.UTF_8)),
        meta,
        "",
        0);
  }

  private static List<MetaField> meta(StoredJob parent, HttpServletRequest form) {
    Parameterized rules = rules(parent);
    return Stream.concat(rules.metaRequired().stream(), rules.metaOptional().stream())
        .distinct()
        .map(key ->
            new MetaField(
                key,
                rules.metaRequired().contains(key),
                Objects.requireNonNullElse(form.getParameter("meta." + key), "")))
        .toList();
  }

  /** Browsers send every line ending as CRLF. */
  private static String payload(HttpServletRequest form) {
    return Objects.requireNonNullElse(form.getParameter("payload"), "").replace("\r\n", "\n");
  }

  private static Parameterized rules(StoredJob parent) {
    Parameterized rules = parent.job().parameterized();
    if (rules == null) {
      throw Refusal.invalid("The job is not parameterized, so it cannot be dispatched.");
    }
    return rules;
  }
}
