package dev.steppe.api.pool;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface NodePoolRows extends ListCrudRepository<NodePoolRow, String> {
  List<NodePoolRow> findByOrderByName();
}
