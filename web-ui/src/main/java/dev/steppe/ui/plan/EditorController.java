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
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.Findings;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Viewer;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Optional;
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
  private final JobTexts texts;
  private final JobCommands commands;
  private final Proposals proposals;
  private final Namespaces namespaces;

  EditorController(
      Jobs jobs,
      JobVersions versions,
      JobTexts texts,
      JobCommands commands,
      Proposals proposals,
      Namespaces namespaces) {
    this.namespaces = namespaces;
    this.proposals = proposals;
    this.jobs = jobs;
    this.versions = versions;
    this.texts = texts;
    this.commands = commands;
  }

  @GetMapping({"/ui/run", "/ui/jobs/run"})
  ModelAndView editor(
      @RequestParam(name = "job", defaultValue = "") String reference,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireToRunJobs();
    if (reference.isEmpty()) {
      return show(EditorPage.of(EditorForm.EMPTY, null, List.of()));
    }
    JobKey key = Links.parse(reference);
    Caller.current().require(Capability.READ_JOB, key.namespace());
    JobTexts.Found found = texts.of(jobs.get(key));
    return show(EditorPage.of(found.base().text(), found.base(), found.cautions()));
  }

  @PostMapping("/ui/run")
  ModelAndView plan(
      HttpServletRequest form, @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireToRunJobs();
    return show(planned(EditorForm.from(form), EditBase.from(form), ""));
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
    EditBase base = EditBase.from(form);
    JobFile file = draft.read();
    Job job = JobReader.read(evaluated);
    Admission.check(job).throwIfInvalid();
    var submit =
        new JobCommand.Submit(
            new Command.Submit(job, false, false, file.groupsWithoutCount()),
            draft.submission(file));
    var key = new JobKey(job.namespace(), job.id());
    // The digest does not cover a text that was saved without a new version.
    if (base != null
        && readable(job).filter(stored -> !texts.of(stored).base().equals(base)).isPresent()) {
      return show(
          planned(draft, base, "The job changed after it was planned, so nothing was applied."));
    }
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
      return show(planned(draft, base, refusal.getMessage()));
    }
  }

  private Optional<StoredJob> readable(Job job) {
    return Caller.current().can(Capability.READ_JOB, job.namespace())
        ? jobs.find(new JobKey(job.namespace(), job.id()))
        : Optional.empty();
  }

  /** Whatever goes wrong is shown beside the text, which is never lost. */
  private EditorPage planned(EditorForm typed, @Nullable EditBase began, String stale) {
    EditorForm draft = typed;
    EditBase base = began;
    Meanwhile meanwhile = null;
    List<EditorPage.Mistake> mistakes;
    try {
      // Reading the file can cost as much as planning it.
      ActiveRequest.beginPlanning();
      JobFile file = draft.read();
      StoredJob stored = readable(file.job()).orElse(null);
      // A mistyped name finds no job, and the edit is still one of the job that it began from.
      base = stored == null ? began : texts.of(stored).base();
      if (stored != null
          && base != null
          && began != null
          && began.job().equals(base.job())
          && !began.equals(base)) {
        meanwhile = Meanwhile.since(began.version(), stored, versions);
        draft = draft.onTopOf(began.text(), base.text());
        file = draft.read();
      }
      EditorPage.Ready ready = ready(file, base == null || !base.text().equals(draft));
      return new EditorPage(draft, base, List.of(), ready, stale, meanwhile, List.of());
    } catch (DiagnosticsException e) {
      mistakes = e.diagnostics().stream().map(EditorPage.Mistake::of).toList();
    } catch (Refusal | RefusedException e) {
      mistakes =
          List.of(new EditorPage.Mistake(draft.conflictLine(), String.valueOf(e.getMessage())));
    }
    return new EditorPage(draft, base, mistakes, null, stale, meanwhile, List.of());
  }

  private EditorPage.Ready ready(JobFile file, boolean newText) {
    Findings findings = Admission.check(file);
    findings.throwIfInvalid();
    Job job = namespaces.withDefaultPool(file);
    Caller caller = Caller.current();
    var submit =
        new JobCommand.Submit(
            new Command.Submit(job, false, false, file.groupsWithoutCount()), null);
    JobPlan reviewed =
        commands.plan(caller, new JobKey(job.namespace(), job.id()), submit, Preconditions.NONE);
    return new EditorPage.Ready(
        PlanSummary.of(reviewed.plan()),
        findings.warnings().stream().map(EditorPage.Mistake::of).toList(),
        reviewed.digest(),
        JobJson.toNomad(job).toString(),
        caller.can(Capability.SUBMIT_JOB, job.namespace()),
        reviewed.needsApproval(),
        newText);
  }

  private static ModelAndView show(EditorPage page) {
    return Pages.still("editor", page);
  }
}
