package dev.steppe.jobspec.job;

import java.util.List;

/** A description and links, kept with a job. */
public record Ui(
    @Field(doc = "What the job is for.") String description,
    @Field(hcl = "link", ordered = true, doc = "A related page.") List<Link> links) {

  public Ui {
    links = List.copyOf(links);
  }

  /** A page related to a job. */
  public record Link(
      @Field(identity = true, doc = "The link's text.") String label,
      @Field(json = "URL", doc = "Its address.") String url) {}
}
