package dev.steppe.ui.variable;

import dev.steppe.api.plan.VariablePlans;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.variable.VariableLocks;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.plan.VariableReaders;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.Viewer;
import dev.steppe.ui.plan.JointPlan;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.variable.VariableView;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Edits or makes a variable, after showing whom that restarts. */
@Controller
class VariableEditorController {
  /** {@code jobs} is null if the viewer may not see what reads the variable. */
  record Review(
      List<String> changes, @Nullable JointPlan jobs, List<String> tasks, String digest) {}

  record VariableEditorPage(VariableForm form, List<String> namespaces, @Nullable Review review) {}

  private final Variables variables;
  private final VariableLocks locks;
  private final VariablePlans plans;

  VariableEditorController(Variables variables, VariableLocks locks, VariablePlans plans) {
    this.variables = variables;
    this.locks = locks;
    this.plans = plans;
  }

  @GetMapping("/ui/variables/new")
  ModelAndView create(@ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    if (!Caller.current().writesSomeVariable()) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "Permission denied: this needs the right to write variables.");
    }
    return page(VariableForm.of(VariableView.absent("default", "")), viewer, null);
  }

  /** A POST, as revealing is, since it shows the values. */
  @PostMapping("/ui/variables/edit")
  ModelAndView open(
      @RequestParam(defaultValue = "") String variable,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    JobKey named = Links.parse(variable);
    Caller.current().require(VariableCapability.READ, named.namespace(), named.id());
    Caller.current().require(VariableCapability.WRITE, named.namespace(), named.id());
    return page(
        VariableForm.of(
            variables
                .find(named.namespace(), named.id())
                .orElseThrow(() -> Refusal.notFound("variable"))),
        viewer,
        null);
  }

  /**
   * {@code planned} comes with Save. What has been edited since its plan gets a new plan instead.
   */
  @PostMapping("/ui/variables/plan")
  ModelAndView planOrSave(
      @RequestParam(defaultValue = "default") String namespace,
      @RequestParam(defaultValue = "") String path,
      @RequestParam(defaultValue = "0") long index,
      @RequestParam(defaultValue = "") String planned,
      @RequestParam MultiValueMap<String, String> fields,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    VariableForm form = VariableForm.read(namespace, path, index, fields);
    VariableView stored = asOpened(form);
    if (!planned.equals(form.digest())) {
      return page(form, viewer, review(form, stored));
    }
    if (!variables.put(namespace, form.path(), form.items(stored), index).applied()) {
      throw overtaken(form);
    }
    return Pages.redirect(
        mayRead(form) ? Links.variable(namespace, form.path()).href() : "/ui/variables");
  }

  private VariableView asOpened(VariableForm form) {
    Caller.current().require(VariableCapability.WRITE, form.namespace(), form.path());
    if (form.index() != 0) {
      Caller.current().require(VariableCapability.READ, form.namespace(), form.path());
    }
    VariableView stored =
        variables
            .find(form.namespace(), form.path())
            .orElse(VariableView.absent(form.namespace(), form.path()));
    if (stored.modifyIndex() != form.index() || locks.isLocked(form.namespace(), form.path())) {
      throw overtaken(form);
    }
    return stored;
  }

  private Refusal overtaken(VariableForm form) {
    if (form.index() == 0) {
      return new Refusal(Refusal.Kind.CONFLICT, "A variable with this path exists already.");
    }
    return new Refusal(
        Refusal.Kind.CONFLICT,
        locks.isLocked(form.namespace(), form.path())
            ? "Nothing was saved: this variable is locked, and only the lock's holder may write it."
            : "Nothing was saved: this variable was changed after you opened it. Copy your edit, and open it again.");
  }

  private Review review(VariableForm form, VariableView stored) {
    Caller caller = Caller.current();
    if (!mayRead(form) || !caller.can(Capability.READ_JOB, form.namespace())) {
      return new Review(form.changes(stored), null, List.of(), form.digest());
    }
    VariablePlans.Effects effects =
        plans.of(caller, form.namespace(), form.path(), form.items(stored));
    return new Review(
        form.changes(stored),
        JointPlan.of(effects.restarting(), "Nothing restarts"),
        effects.tasks().stream().map(VariableEditorController::describe).toList(),
        form.digest());
  }

  private static String describe(MaintenancePlan.TaskEffectView task) {
    String effect =
        switch (task.effect()) {
          case "restart" -> "restart";
          case "signal" -> "get a signal";
          case "script" -> "run its change script";
          case VariableReaders.FAILS -> "fail to render a template, and keep the old file";
          default -> "get a new file, and not be told";
        };
    return "Task %s of %s.%s %s %s, in %d %s."
        .formatted(
            task.task(),
            task.jobId(),
            task.group(),
            task.certain() ? "will" : "may",
            effect,
            task.instances(),
            task.instances() == 1 ? "instance" : "instances");
  }

  private static boolean mayRead(VariableForm form) {
    return Caller.current().can(VariableCapability.READ, form.namespace(), form.path());
  }

  private static ModelAndView page(VariableForm form, Viewer viewer, @Nullable Review review) {
    return Pages.still(
        "variable-editor", new VariableEditorPage(form, viewer.namespaces(), review));
  }
}
