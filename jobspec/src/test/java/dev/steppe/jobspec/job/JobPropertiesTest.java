package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.DiffType;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import dev.steppe.jobspec.validate.Admission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What must hold for any job at all. */
@Tag("slow")
@net.jqwik.api.Tag("slow")
class JobPropertiesTest {

  private static void assertSameMeaning(Job a, Job b) {
    JobDiff diff = JobDiff.between(a, b);
    assertThat(diff.changes()).isEmpty();
    assertThat(diff.type()).isEqualTo(DiffType.NONE);
    assertThat(JobEquivalence.same(a, b)).isTrue();
    assertThat(JobEquivalence.digest(a)).isEqualTo(JobEquivalence.digest(b));
  }

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
  void reorderingSetsIsNoChange(@ForAll long seed) {
    Job job = ArbitraryJobs.random(seed);
    assertSameMeaning(job, (Job) ArbitraryJobs.shuffled(job, new Random(seed)));
  }

  // Nomad's JSON spells out every default, and rendered HCL spells out none.
  @Property(tries = 40, seed = "2", shrinking = ShrinkingMode.OFF)
  void aTripThroughJsonOrHclIsNoChange(@ForAll long seed) {
    Job job = ArbitraryJobs.random(seed);
    assertSameMeaning(job, JobReader.read(JobJson.toNomad(job).toString()));
    assertSameMeaning(job, JobReader.read(JobHcl.render(job)));
  }

  @Property(tries = 40, seed = "3", shrinking = ShrinkingMode.OFF)
  void aStoredJobComesBackExactly(@ForAll long seed) {
    Job job = ArbitraryJobs.random(seed);
    assertThat(JobFormat.read(JobFormat.write(job))).isEqualTo(job);
  }

  @Property(tries = 40, seed = "4", shrinking = ShrinkingMode.OFF)
  void theDiffAndTheDigestAgreeOnAnyEdit(@ForAll long seed) {
    Job job = ArbitraryJobs.random(seed);
    var random = new Random(seed);
    List<Edit> edits = Edit.all(job, "");
    for (int i = 0; i < 5; i++) {
      var edited =
          (Job)
              ArbitraryJobs.shuffled(
                  edits.get(random.nextInt(edits.size())).result().get(), random);
      assertThat(JobDiff.between(job, edited).changes().isEmpty())
          .isEqualTo(JobEquivalence.digest(job).equals(JobEquivalence.digest(edited)));
    }
  }

  @Property(tries = 40, seed = "5", shrinking = ShrinkingMode.OFF)
  void anyJobCanBeValidatedAndMasked(@ForAll long seed) {
    Job job = ArbitraryJobs.random(seed);
    assertThat(Admission.check(job).errors())
        .allSatisfy(error -> assertThat(error.detail()).isNotBlank().doesNotContain("\n"));
    assertThat(SecretMasking.mask(job).groups()).hasSameSizeAs(job.groups());
  }

  @Test
  void changingAnyOneFieldGivesExactlyThatField() {
    Job job = ArbitraryJobs.full();
    List<Edit> edits = Edit.all(job, "");

    assertThat(edits.stream().map(Edit::field))
        .containsAll(comparedFields(BlockType.of(Job.class)).toList());
    for (Edit edit : edits) {
      var edited = (Job) edit.result().get();
      List<Change> changes = JobDiff.between(job, edited).changes();

      assertThat(JobEquivalence.same(job, edited)).as(edit.path()).isFalse();
      assertThat(JobFormat.read(JobFormat.write(edited))).as(edit.path()).isEqualTo(edited);
      if (edit.field().field().identity() && changes.size() == 2) {
        assertThat(changes)
            .as(edit.path())
            .extracting(Change::kind)
            .containsExactlyInAnyOrder(Change.Kind.ADDED, Change.Kind.DELETED);
      } else if (edit.field().field().identity()) {
        assertThat(changes)
            .as(edit.path())
            .singleElement()
            .extracting(Change::path)
            .asString()
            .endsWith("." + edit.field().displayName());
      } else {
        assertThat(changes)
            .as(edit.path())
            .singleElement()
            .extracting(Change::path)
            .asString()
            .matches(Pattern.quote(edit.path()) + "(\\[.*]|\\.added)?");
      }
    }
  }

  private static Stream<Declaration> comparedFields(BlockType type) {
    return type.fields().stream()
        .filter(Declaration::compared)
        .flatMap(
            field -> field.shape().isBlock() ? comparedFields(field.block()) : Stream.of(field));
  }

  /** A block with one of its own or its descendants' values changed. */
  private record Edit(Declaration field, String path, Supplier<Record> result) {
    static List<Edit> all(Record block, String path) {
      var edits = new ArrayList<Edit>();
      for (Declaration field :
          BlockType.of(block).fields().stream().filter(Declaration::compared).toList()) {
        if (!field.shape().isBlock()) {
          edits.add(
              new Edit(
                  field,
                  Paths.field(path, field),
                  () -> with(block, field, other(field, field.get(block)))));
          continue;
        }
        for (Record child : field.blocks(block)) {
          for (Edit inner : all(child, Paths.block(path, field, child))) {
            edits.add(
                new Edit(
                    inner.field,
                    inner.path,
                    () -> replacing(block, field, child, inner.result.get())));
          }
        }
      }
      return edits;
    }

    private static Record replacing(Record block, Declaration field, Record child, Record changed) {
      var children = new ArrayList<>(field.blocks(block));
      children.set(children.indexOf(child), changed);
      return with(block, field, field.shape() == Shape.BLOCK ? changed : children);
    }

    private static Record with(Record block, Declaration changed, Object value) {
      return BlockType.of(block).create(field -> field.equals(changed) ? value : field.get(block));
    }

    private static Object other(Declaration field, Object value) {
      return switch (field.shape()) {
        case CHOICE ->
            field.choices().stream()
                .filter(choice -> !choice.equals(value))
                .findFirst()
                .orElseThrow();
        case NUMBER -> value == null ? 1L : (Long) value + 1;
        case BOOLEAN -> !(Boolean) value;
        case DURATION -> value == null ? Duration.ZERO : ((Duration) value).plusSeconds(1);
        case TEXT_LIST, NUMBER_LIST ->
            Stream.concat(
                    ((List<?>) value).stream(),
                    Stream.of(field.shape() == Shape.TEXT_LIST ? "added" : 999L))
                .toList();
        case TEXT_MAP, FREE_MAP, MULTI_MAP -> {
          var more = new LinkedHashMap<Object, Object>((Map<?, ?>) value);
          more.put("added", field.shape() == Shape.MULTI_MAP ? List.of("x") : "x");
          yield more;
        }
        default -> value + "-other";
      };
    }
  }
}
