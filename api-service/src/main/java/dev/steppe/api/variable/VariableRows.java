package dev.steppe.api.variable;

import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.variable.VariableView;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.ListCrudRepository;

interface VariableRows extends ListCrudRepository<VariableRow, VariableRow.Key> {
  /** A variable without its items, which can be large. */
  record Metadata(
      String namespace,
      String path,
      long createIndex,
      long modifyIndex,
      Instant createdAt,
      Instant modifiedAt) {
    VariableView view() {
      return new VariableView(
          namespace,
          path,
          createIndex,
          modifyIndex,
          WireJson.unixNanos(createdAt),
          WireJson.unixNanos(modifiedAt),
          null,
          null);
    }
  }

  List<Metadata> findByPathStartingWithOrderByNamespaceAscPathAsc(String prefix);

  List<Metadata> findByNamespaceAndPathStartingWithOrderByPath(String namespace, String prefix);

  Optional<Metadata> findFirstByNamespace(String namespace);

  @Query("SELECT DISTINCT keyId FROM VariableRow")
  List<String> findKeyIds();

  List<VariableRow> findFirst100ByKeyIdNot(String keyId);
}
