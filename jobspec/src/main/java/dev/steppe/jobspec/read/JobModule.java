package dev.steppe.jobspec.read;

import dev.steppe.jobspec.job.Job;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Makes a Jackson mapper write and read every {@link Job} as a {@link JobFormat}. */
public final class JobModule extends SimpleModule {
  public JobModule() {
    super("steppe-job");
    addSerializer(
        Job.class,
        new ValueSerializer<Job>() {
          @Override
          public void serialize(Job job, JsonGenerator out, SerializationContext context) {
            context.writeTree(out, JobFormat.toJson(job));
          }
        });
    addDeserializer(
        Job.class,
        new ValueDeserializer<Job>() {
          @Override
          public Job deserialize(JsonParser in, DeserializationContext context) {
            return JobFormat.fromJson(context.readTree(in));
          }
        });
  }
}
