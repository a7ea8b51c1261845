package dev.steppe.api.platform.db;

import jakarta.persistence.MappedSuperclass;
import java.util.Objects;
import org.hibernate.annotations.ColumnTransformer;

/** An entity that holds one record, as {@link Documents} writes it. */
@MappedSuperclass
public abstract class DocumentRow<T> extends VersionedRow {
  private final transient Class<T> type;

  // Hibernate's own JSON type goes through jsonb, which refuses a NUL in users' text.
  @ColumnTransformer(write = "?::json")
  private String state = "";

  protected DocumentRow(Class<T> type) {
    this.type = type;
  }

  public Stored<T> read() {
    return stored(Documents.read(state, type));
  }

  public void write(Commit commit, T value) {
    state = Documents.write(Objects.requireNonNull(value));
    stamp(commit);
  }
}
