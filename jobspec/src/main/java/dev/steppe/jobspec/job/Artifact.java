package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.Map;

/** A file downloaded before a task starts. */
public record Artifact(
    @Field(json = "GetterSource", identity = true, required = true, doc = "The URL.") String source,
    @Field(
            json = "RelativeDest",
            byDefault = "local/",
            doc = "Where it is put, inside the task's folder.")
        String destination,
    @Field(
            json = "GetterMode",
            byDefault = "any",
            oneOf = {"any", "file", "dir"},
            doc = "Whether the destination is a file or a folder.")
        String mode,
    @Field(json = "GetterOptions", secret = BY_NAME, doc = "Options such as `checksum`.")
        Map<String, String> options,
    @Field(json = "GetterHeaders", secret = BY_NAME, doc = "HTTP headers.")
        Map<String, String> headers,
    @Field(json = "GetterInsecure", doc = "Accepts any certificate.") boolean insecure,
    @Field(doc = "Gives the files to the task's user.") boolean chown) {

  public Artifact {
    options = Copy.ordered(options);
    headers = Copy.ordered(headers);
  }
}
