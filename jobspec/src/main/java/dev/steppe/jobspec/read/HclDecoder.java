package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.Document;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an evaluated HCL body into a builder. */
final class HclDecoder {
  private static final String JOB = "job";

  private final Decoding decoding;

  HclDecoder(Decoding decoding) {
    this.decoding = decoding;
  }

  /** The {@link BlockSchema} of a job file. */
  static OptionalInt labels(List<String> path, String name) {
    if (path.isEmpty() || !path.getFirst().equals(JOB)) {
      return path.isEmpty() && name.equals(JOB) ? OptionalInt.of(1) : OptionalInt.empty();
    }
    BlockType type = BlockType.of(Job.class);
    int labels = 0;
    for (String step : Stream.concat(path.stream().skip(1), Stream.of(name)).toList()) {
      Declaration field = type.inHcl(step);
      if (field == null || !field.shape().isBlock()) {
        return OptionalInt.empty();
      }
      type = field.block();
      labels = field.label().isPresent() ? 1 : 0;
    }
    return OptionalInt.of(labels);
  }

  /** The file's one job; null if it has none. */
  @Nullable BlockBuilder file(Document document) {
    Body file = document.body();
    for (Attribute stray : file.attributes()) {
      decoding.error(
          "Unsupported argument",
          Paths.quote(stray.name()) + " belongs inside a block, such as job \"NAME\" { ... }.",
          stray.nameRange());
    }
    List<Block> jobs = file.blocks(JOB);
    for (Block block : file.blocks()) {
      if (!block.type().equals(JOB)) {
        decoding.error(
            "Unsupported block type",
            "A job file has no top-level block named "
                + Paths.quote(block.type())
                + "."
                + decoding.didYouMean(
                    block.type(), Stream.of(JOB, "variable", "variables", "locals")),
            block.range());
      }
    }
    if (jobs.size() > 1) {
      decoding.error("Duplicate job block", "A file holds one job.", jobs.get(1).range());
    }
    if (jobs.isEmpty()) {
      if (document.complete()) {
        decoding.error(
            "No job",
            "The file must have a block such as job \"NAME\" { ... }.",
            file.range().source().start());
      }
      return null;
    }
    return job(jobs.getFirst());
  }

  // The label is both the ID and the name, and an argument may override either.
  private BlockBuilder job(Block block) {
    BlockBuilder job = decoding.open(BlockType.of(Job.class), block.range());
    if (hasLabels(block, 1)) {
      job.set("id", block.labels().getFirst());
      job.set("name", block.labels().getFirst());
    }
    body(job, block.body(), null, "");
    return job;
  }

  private BlockBuilder block(Declaration field, Block block, String parent) {
    BlockBuilder builder = decoding.open(field.block(), block.range());
    Declaration label = field.label().orElse(null);
    String path = Paths.field(parent, field);
    if (hasLabels(block, label == null ? 0 : 1) && label != null) {
      path = Paths.entry(path, block.labels().getFirst());
      decoding.store(builder, label, block.labels().getFirst(), path, block.range());
    }
    body(builder, block.body(), label, path);
    return builder;
  }

  private void body(BlockBuilder builder, Body body, @Nullable Declaration label, String path) {
    for (Attribute attribute : body.attributes()) {
      Declaration field = builder.type().inHcl(attribute.name());
      if (field == null || field.equals(label)) {
        unknown("argument", attribute.name(), builder, label, path, attribute.nameRange());
      } else if (field.shape().isBlock()) {
        String labels = field.label().isPresent() ? " \"NAME\"" : "";
        decoding.error(
            "Unsupported argument",
            field.hcl()
                + " is a block, so it takes no equals sign: write "
                + field.hcl()
                + labels
                + " { ... }.",
            attribute.nameRange());
      } else if (!(attribute.value() instanceof Value.Null)) {
        store(
            builder,
            field,
            Objects.requireNonNull(HclData.of(attribute.value())),
            path,
            attribute.valueRange());
      }
    }
    var repeated = new LinkedHashMap<Declaration, List<BlockBuilder>>();
    for (Block block : body.blocks()) {
      Declaration field = builder.type().inHcl(block.type());
      if (field == null) {
        unknown("block type", block.type(), builder, label, path, block.range());
      } else if (field.shape() == Shape.BLOCK_LIST) {
        repeated.computeIfAbsent(field, _ -> new ArrayList<>()).add(block(field, block, path));
      } else {
        single(builder, field, block, path);
      }
    }
    repeated.forEach(
        (field, blocks) -> decoding.storeBlocks(builder, field, blocks, Paths.field(path, field)));
  }

  private void single(BlockBuilder builder, Declaration field, Block block, String path) {
    if (field.shape() != Shape.BLOCK && !field.shape().isMap()) {
      decoding.error(
          "Unsupported block type",
          field.hcl()
              + " is an argument: write "
              + field.hcl()
              + " = ... with "
              + field.shape().description()
              + ".",
          block.range());
    } else if (builder.has(field.name())) {
      decoding.error(
          "Duplicate " + field.hcl() + " block",
          Paths.field(path, field) + " may be given only once.",
          block.range());
    } else if (field.shape() == Shape.BLOCK) {
      builder.set(field.name(), block(field, block, path), block.range());
    } else if (hasLabels(block, 0)) {
      store(builder, field, HclData.of(block.body()), path, block.range());
      block
          .body()
          .attributes()
          .forEach(entry -> builder.locate(field.name(), entry.name(), entry.nameRange()));
      block
          .body()
          .blocks()
          .forEach(entry -> builder.locate(field.name(), entry.type(), entry.range()));
    }
  }

  private void store(
      BlockBuilder builder, Declaration field, Object data, String path, Range range) {
    Object shaped = field.shape() == Shape.FREE_MAP ? HclData.objectsAsBlocks(data) : data;
    decoding.store(builder, field, shaped, Paths.field(path, field), range);
  }

  private boolean hasLabels(Block block, int wanted) {
    if (block.labels().size() != wanted) {
      String form = block.type() + (wanted == 0 ? "" : " \"NAME\"") + " { ... }";
      decoding.error(
          block.labels().size() < wanted
              ? "Missing name for " + block.type()
              : "Extraneous label for " + block.type(),
          "Write " + form + ".",
          block.range());
    }
    return block.labels().size() == wanted;
  }

  private void unknown(
      String what,
      String name,
      BlockBuilder builder,
      @Nullable Declaration label,
      String path,
      Range range) {
    Stream<String> known =
        builder.type().accepted().stream()
            .filter(field -> field.inHcl() && !field.equals(label))
            .map(Declaration::hcl);
    decoding.error(
        "Unsupported " + what,
        (path.isEmpty() ? "A job" : path)
            + " has no "
            + what
            + " named "
            + Paths.quote(name)
            + "."
            + decoding.didYouMean(name, known),
        range);
  }
}
