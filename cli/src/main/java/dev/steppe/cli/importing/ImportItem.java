package dev.steppe.cli.importing;

import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One object of Nomad's, and how it stands here.
 *
 * @param namespace empty for an object of the whole cluster
 * @param notes they name fields, and never hold a value
 * @param copy writes it to Steppe
 */
record ImportItem(
    String kind, String namespace, String name, State state, List<String> notes, Runnable copy) {

  enum State {
    NEW("new"),
    /** Nomad's has changed, and what is here was never edited. */
    OUTDATED("outdated"),
    SAME("same"),
    DIFFERS("differs"),
    COPIED("copied"),
    /** There is nothing to copy. */
    SKIPPED("skipped"),
    REFUSED("cannot");

    final String word;

    State(String word) {
      this.word = word;
    }
  }

  /** Names an object before it is known how it stands. */
  record Label(String kind, String namespace, String name) {
    ImportItem is(State state, Runnable copy) {
      return new ImportItem(kind, namespace, name, state, List.of(), copy);
    }

    ImportItem is(State state, String note) {
      return is(state, () -> {}).noting(List.of(note));
    }

    /** A refusal by either cluster costs only this object. One that is silent ends the import. */
    ImportItem examine(Function<Label, ImportItem> examination) {
      try {
        return examination.apply(this);
      } catch (DiagnosticsException e) {
        return is(State.REFUSED, () -> {})
            .noting(e.diagnostics().stream().map(Diagnostic::message).distinct().toList());
      } catch (ClientException e) {
        if (e instanceof ApiException failure && failure.isUnanswered()) {
          throw e;
        }
        return is(State.REFUSED, String.valueOf(e.getMessage()));
      }
    }
  }

  static String notTheSame(List<String> fields) {
    return "Not the same here: " + String.join(", ", fields) + ".";
  }

  ImportItem noting(List<String> more) {
    return new ImportItem(
        kind, namespace, name, state, Stream.concat(notes.stream(), more.stream()).toList(), copy);
  }

  ImportItem apply(boolean overwrite) {
    if (state != State.NEW && state != State.OUTDATED && !(overwrite && state == State.DIFFERS)) {
      return this;
    }
    return new Label(kind, namespace, name)
        .examine(label -> {
          copy.run();
          return label.is(State.COPIED, copy).noting(notes);
        });
  }
}
