package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Spread;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskAction;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares one block, giving the tree that is shown and the changes that are acted on in a single
 * pass, so that the two cannot disagree. Groups and tasks are left to {@link JobDiff}.
 */
final class BlockDiff {
  private final BeforeAfter<? extends Record> pair;
  private final String path;
  private final Effect enclosing;
  private final @Nullable Function<String, Effect> metaEffect;
  private final List<FieldDiff> fields = new ArrayList<>();
  private final List<ObjectDiff> objects = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();

  /**
   * Compares a block whose fields have the effect {@code enclosing} unless they declare another.
   */
  private BlockDiff(
      BeforeAfter<? extends Record> pair,
      String path,
      Effect enclosing,
      @Nullable Function<String, Effect> metaEffect) {
    this.pair = pair;
    this.path = path;
    this.enclosing = enclosing;
    this.metaEffect = metaEffect;
    if (Objects.equals(pair.before(), pair.after())) {
      return;
    }
    for (Declaration field : BlockType.of(pair.either()).fields()) {
      if (field.compared() && !isUntouched(field)) {
        compare(field);
      }
    }
  }

  /** Compares a job, group or task, given the effect of a change to each key of its meta. */
  static BlockDiff withMeta(
      BeforeAfter<? extends Record> pair, String path, Function<String, Effect> metaEffect) {
    return new BlockDiff(pair, path, Effect.REPLACE, metaEffect);
  }

  /** The one change that stands for a block that came or went. */
  static List<Change> whole(DiffType type, String path, Effect effect) {
    return List.of(new Change(path, kind(type), "", "", effect));
  }

  DiffType type() {
    if (pair.before() == null || pair.after() == null) {
      return pair.before() == null ? DiffType.ADDED : DiffType.DELETED;
    }
    return changes.isEmpty() ? DiffType.NONE : DiffType.EDITED;
  }

  List<FieldDiff> fields() {
    return fields;
  }

  List<ObjectDiff> objects() {
    return objects;
  }

  List<Change> changes() {
    return pair.isComplete() ? changes : whole(type(), path, effect());
  }

  Effect effect() {
    Effect greatest = Change.strongest(changes).orElse(Effect.STORED);
    return pair.isComplete() ? greatest : greatest.max(enclosing);
  }

  private boolean isUntouched(Declaration field) {
    if (field.shape() == Shape.BLOCK_LIST
        && (field.block().is(TaskGroup.class) || field.block().is(Task.class))) {
      return true;
    }
    if (pair.before() instanceof Task a
        && pair.after() instanceof Task b
        && field.shape() == Shape.FREE_MAP
        && !a.driver().equals(b.driver())) {
      return false;
    }
    Record before = pair.before();
    Record after = pair.after();
    return (before != null && after != null)
        ? Objects.equals(field.get(before), field.get(after))
        : field.isZero(field.get(pair.either()));
  }

  private void compare(Declaration field) {
    Effect effect = movesExposedPorts(field) ? Effect.REPLACE : field.effectWithin(enclosing);
    if (field.shape().isBlock()) {
      compareBlocks(field, effect);
      return;
    }
    List<FieldDiff> differences = compareValues(field, effect);
    if (differences.isEmpty()) {
      return;
    }
    if (FlatValues.isSet(field) || field.shape() == Shape.FREE_MAP) {
      boolean wasEmpty = FlatValues.of(field, pair.before()).isEmpty();
      DiffType type =
          wasEmpty
              ? DiffType.ADDED
              : FlatValues.of(field, pair.after()).isEmpty() ? DiffType.DELETED : DiffType.EDITED;
      objects.add(new ObjectDiff(type, field.json(), differences, List.of(), effect));
    } else if (!isNamedByParent(field)) {
      fields.addAll(differences);
    }
  }

  /** An allocation's ports are fixed, and those of exposed checks follow from the checks. */
  private boolean movesExposedPorts(Declaration field) {
    return field.name().equals("checks")
        && pair.before() instanceof Service before
        && pair.after() instanceof Service after
        && !Sidecar.of(before)
            .map(Sidecar::exposedCheckPorts)
            .equals(Sidecar.of(after).map(Sidecar::exposedCheckPorts));
  }

  private boolean isNamedByParent(Declaration field) {
    Record block = pair.either();
    return field.field().label()
        && !pair.isComplete()
        && (block instanceof Job || block instanceof TaskGroup || block instanceof Task);
  }

  private List<FieldDiff> compareValues(Declaration field, Effect declared) {
    SortedMap<FlatValues.Key, String> before = FlatValues.of(field, pair.before());
    SortedMap<FlatValues.Key, String> after = FlatValues.of(field, pair.after());
    var keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    var differences = new ArrayList<FieldDiff>();
    for (FlatValues.Key key : keys) {
      String old = before.get(key);
      String now = after.get(key);
      if (!Objects.equals(old, now)) {
        Effect effect = effectOf(field, key, declared);
        DiffType type =
            old == null ? DiffType.ADDED : now == null ? DiffType.DELETED : DiffType.EDITED;
        String shownBefore = old == null ? "" : SecretMasking.shown(field, key, old, before);
        String shownAfter = now == null ? "" : SecretMasking.shown(field, key, now, after);
        differences.add(
            new FieldDiff(type, nomadName(field, key), shownBefore, shownAfter, effect));
        changes.add(new Change(path(field, key), kind(type), shownBefore, shownAfter, effect));
      }
    }
    return differences;
  }

  private Effect effectOf(Declaration field, FlatValues.Key key, Effect declared) {
    if (pair.isComplete()) {
      return metaEffect != null && field.name().equals("meta")
          ? metaEffect.apply((String) key.steps().getFirst())
          : declared;
    }
    // The defaults of a block that comes or goes do nothing that the block itself does not.
    boolean isDefault = Objects.equals(field.get(pair.either()), field.defaultValue());
    return isDefault && declared.compareTo(enclosing) > 0 ? enclosing : declared;
  }

  private void compareBlocks(Declaration field, Effect effect) {
    List<Record> before = pair.before() == null ? List.of() : field.blocks(pair.before());
    List<Record> after = pair.after() == null ? List.of() : field.blocks(pair.after());
    if (field.shape() == Shape.BLOCK) {
      compareChild(
          field,
          new BeforeAfter<>(
              before.isEmpty() ? null : before.getFirst(),
              after.isEmpty() ? null : after.getFirst()),
          effect);
      return;
    }
    var matcher = new BlockMatcher(before, after, field.ordered());
    matcher.pairs().forEach(child -> compareChild(field, child, effect));
    List<Integer> order = matcher.order();
    List<Integer> sorted = order.stream().sorted().toList();
    if (field.ordered() && !order.equals(sorted)) {
      fields.add(
          new FieldDiff(
              DiffType.EDITED,
              field.json() + " order",
              positions(sorted),
              positions(order),
              effect));
      changes.add(
          new Change(
              Paths.field(path, field) + " order",
              Change.Kind.EDITED,
              positions(sorted),
              positions(order),
              effect));
    }
  }

  private void compareChild(Declaration field, BeforeAfter<Record> child, Effect effect) {
    Record block = child.either();
    BlockDiff diff =
        new BlockDiff(child, SecretMasking.scrub(Paths.block(path, field, block)), effect, null);
    if (diff.type() == DiffType.NONE) {
      return;
    }
    var shown = new ArrayList<FieldDiff>();
    for (Declaration identity : field.block().identity()) {
      String name = SecretMasking.scrub(String.valueOf(identity.get(block)));
      if (!name.isEmpty()
          && diff.fields.stream().noneMatch(f -> f.name().equals(identity.json()))) {
        shown.add(new FieldDiff(DiffType.NONE, identity.json(), name, name, Effect.STORED));
      }
    }
    shown.addAll(diff.fields);
    objects.add(
        new ObjectDiff(diff.type(), nomadName(field, block), shown, diff.objects, diff.effect()));
    changes.addAll(diff.changes());
  }

  private static String nomadName(Declaration field, Record block) {
    return switch (block) {
      case Port port -> port.isStatic() ? "Static Port" : "Dynamic Port";
      case TaskAction _ -> "Action";
      case Spread.Target _ -> field.json();
      default -> field.shape() == Shape.BLOCK ? field.json() : field.block().name();
    };
  }

  private static String nomadName(Declaration field, FlatValues.Key key) {
    if (FlatValues.isSet(field)) {
      return field.json();
    }
    var name = new StringBuilder(field.shape() == Shape.FREE_MAP ? "" : field.json());
    key.steps().forEach(step -> name.append(name.isEmpty() ? step : "[" + step + "]"));
    return name.toString();
  }

  private String path(Declaration field, FlatValues.Key key) {
    String at = Paths.field(path, field);
    for (Object step : FlatValues.isSet(field) ? List.of() : key.steps()) {
      if (!(step instanceof String name)) {
        at = at + "[" + step + "]";
      } else if (field.shape() == Shape.FREE_MAP && HclWriter.isIdentifier(name)) {
        at = at + "." + name;
      } else {
        at = Paths.entry(at, name);
      }
    }
    return at;
  }

  private static String positions(List<Integer> indexes) {
    return indexes.stream()
        .map(index -> String.valueOf(index + 1))
        .collect(Collectors.joining(", "));
  }

  private static Change.Kind kind(DiffType type) {
    return switch (type) {
      case ADDED -> Change.Kind.ADDED;
      case DELETED -> Change.Kind.DELETED;
      case EDITED, NONE -> Change.Kind.EDITED;
    };
  }
}
