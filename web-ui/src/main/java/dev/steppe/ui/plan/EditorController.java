package dev.steppe.ui.plan;

import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.proposal.Proposals;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.RefusedException;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.Findings;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Viewer;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Paste or edit a job, review its plan, and apply or propose exactly that plan. */
@Controller
class EditorController {
  private final Jobs jobs;
  private final JobVersions versions;
  private final JobCommands commands;
  private final Proposals proposals;
  private final Namespaces namespaces;

  EditorController(
      Jobs jobs,
      JobVersions versions,
      JobCommands commands,
      Proposals proposals,
      Namespaces namespaces) {
    this.namespaces = namespaces;
    this.proposals = proposals;
    this.jobs = jobs;
    this.versions = versions;
    this.commands = commands;
  }

  @GetMapping({"/ui/run", "/ui/jobs/run"})
  ModelAndView editor(
      @RequestParam(name = "job", defaultValue = "") String reference,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireToRunJobs();
    return show(
        EditorPage.of(reference.isEmpty() ? EditorForm.EMPTY : draftOf(Links.parse(reference))));
  }

  @PostMapping("/ui/run")
  ModelAndView plan(
      HttpServletRequest form, @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireToRunJobs();
    return show(planned(EditorForm.from(form), ""));
  }

  @PostMapping("/ui/run/apply")
  ModelAndView apply(
      HttpServletRequest form,
      @RequestParam String digest,
      @RequestParam String evaluated,
      @RequestParam @Nullable String message,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireToRunJobs();
    EditorForm draft = EditorForm.from(form);
    JobFile file = draft.read();
    Job job = JobReader.read(evaluated);
    Admission.check(job).throwIfInvalid();
    var submit =
        new JobCommand.Submit(
            new Command.Submit(job, false, false, file.groupsWithoutCount()),
            draft.submission(file));
    var key = new JobKey(job.namespace(), job.id());
    try {
      return message == null
          ? AfterApply.of(
              commands.execute(Caller.current(), key, submit, Preconditions.asPlanned(digest)))
          : AfterApply.of(
              proposals.propose(
                  Caller.current(), key, submit, Preconditions.asPlanned(digest), message),
              key);
    } catch (Refusal refusal) {
      // Whatever the reason, the text is kept.
      if (!Set.of(Refusal.Kind.CONFLICT, Refusal.Kind.INVALID, Refusal.Kind.FORBIDDEN)
          .contains(refusal.kind())) {
        throw refusal;
      }
      return show(planned(draft, refusal.getMessage()));
    }
  }

  /** The job's own text, or the live job rendered if a scale or an API call has outdated that. */
  private EditorForm draftOf(JobKey key) {
    Caller.current().require(Capability.READ_JOB, key.namespace());
    StoredJob job = jobs.get(key);
    return versions
        .source(job.versionKey(job.version().value().number()))
        .map(EditorForm::of)
        .orElseGet(() ->
            new EditorForm(JobHcl.render(Copy.with(job.job(), Job::stop, false)), "", List.of()));
  }

  /** Whatever goes wrong is shown beside the text, which is never lost. */
  private EditorPage planned(EditorForm draft, String stale) {
    try {
      // Reading the file can cost as much as planning it.
      ActiveRequest.beginPlanning();
      JobFile file = draft.read();
      Findings findings = Admission.check(file);
      findings.throwIfInvalid();
      Job job = namespaces.withDefaultPool(file);
      Caller caller = Caller.current();
      var submit =
          new JobCommand.Submit(
              new Command.Submit(job, false, false, file.groupsWithoutCount()), null);
      JobPlan reviewed =
          commands.plan(caller, new JobKey(job.namespace(), job.id()), submit, Preconditions.NONE);
      var ready =
          new EditorPage.Ready(
              PlanSummary.of(reviewed.plan()),
              findings.warnings().stream().map(EditorPage.Mistake::of).toList(),
              reviewed.digest(),
              JobJson.toNomad(job).toString(),
              caller.can(Capability.SUBMIT_JOB, job.namespace()),
              reviewed.needsApproval());
      return new EditorPage(draft, List.of(), ready, stale);
    } catch (DiagnosticsException e) {
      return new EditorPage(
          draft, e.diagnostics().stream().map(EditorPage.Mistake::of).toList(), null, stale);
    } catch (Refusal | RefusedException e) {
      return new EditorPage(
          draft, List.of(new EditorPage.Mistake(0, String.valueOf(e.getMessage()))), null, stale);
    }
  }

  private static ModelAndView show(EditorPage page) {
    return Pages.still("editor", page);
  }
}
