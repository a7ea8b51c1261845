package dev.steppe.core.job.read;

import dev.steppe.core.job.Job;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Makes a Jackson mapper write and read every {@link Job} as a {@link StoredJob}. */
public final class JobModule extends SimpleModule {
  public JobModule() {
    super("steppe-job");
    addSerializer(
        Job.class,
        new ValueSerializer<Job>() {
          @Override
          public void serialize(Job job, JsonGenerator out, SerializationContext context) {
            context.writeTree(out, StoredJob.toJson(job));
          }
        });
    addDeserializer(
        Job.class,
        new ValueDeserializer<Job>() {
          @Override
          public Job deserialize(JsonParser in, DeserializationContext context) {
            return StoredJob.fromJson(context.readTree(in));
          }
        });
  }
}
