package dev.steppe.jobspec.job;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Everything Steppe knows about one field of a job. Every component of a job record carries one.
 *
 * <p>The component's type gives the shape: a record is a block, a list of records a repeated block,
 * and an enum a closed set spelt in lower case. A block that is not {@code @Nullable} is always
 * there, filled with defaults.
 *
 * <p>A nested record named {@code Extras} declares names that are accepted as input but are no part
 * of the model: shorthands that reading folds into other fields, and what a server adds.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Field {

  /** As {@link #hcl} or {@link #json}: the field cannot be written in that format. */
  String NONE = "-";

  /** One line for the reference. */
  String doc();

  /** The name in HCL; the component's name in snake case unless set. */
  String hcl() default "";

  /** The name in Nomad's JSON; the component's name with a capital unless set. */
  String json() default "";

  /** An older JSON name that is still read. */
  String jsonAlias() default "";

  /** Whether Nomad's JSON holds these blocks in an object, keyed by label, and not in an array. */
  boolean jsonMap() default false;

  /** Whether Nomad takes this map only as an argument, so that it is never written as a block. */
  boolean hclArgument() default false;

  /** Whether HCL writes the field as its block's label. */
  boolean label() default false;

  /** The value when none is given, as a job file would spell it; zero or empty unless set. */
  String byDefault() default "";

  /** As {@link #byDefault}, for a value that Nomad's parser leaves open and its server assumes. */
  String implied() default "";

  /** The default in batch and sysbatch jobs, where it differs. */
  String inBatch() default "";

  /** Whether zero counts as not written, because Nomad's clients send it for both. */
  boolean zeroIsUnset() default false;

  /** A value that means the same as leaving the field out. */
  String sameAsUnset() default "";

  /** Whether the order of a list carries meaning. Other lists are sets. */
  boolean ordered() default false;

  /** Whether the field tells a repeated block from its siblings, so that an edit shows as one. */
  boolean identity() default false;

  /** False for a field that counts only through the fields that it is merged into. */
  boolean compared() default true;

  /** True for an extra that is read and dropped, because it is not the submitter's to set. */
  boolean ignored() default false;

  /** What a change does to running allocations; that of the enclosing block unless set. */
  Effect[] effect() default {};

  /** Which values are masked in diffs and plans. */
  Secret secret() default Secret.NEVER;

  /** False while Steppe cannot act on the field: a job that sets it is refused. */
  boolean supported() default true;

  /**
   * The only values, besides the default, that Steppe can act on; all unless set. A {@code *}
   * stands for any text.
   */
  String[] supportedValues() default {};

  /** Why setting the field earns a warning; empty if it does not. */
  String deprecated() default "";

  /** Whether a job is invalid without the field. */
  boolean required() default false;

  /** The valid values of a text field, besides the empty one; all unless set. */
  String[] oneOf() default {};

  /** The least valid number. */
  long min() default Long.MIN_VALUE;

  /** The greatest valid number. */
  long max() default Long.MAX_VALUE;

  /** Which of a field's values are secrets. */
  enum Secret {
    NEVER,
    /** Entries of a map whose names suggest a credential. */
    BY_NAME,
    ALWAYS
  }
}
