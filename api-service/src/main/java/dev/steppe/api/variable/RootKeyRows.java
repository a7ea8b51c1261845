package dev.steppe.api.variable;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface RootKeyRows extends ListCrudRepository<RootKeyRow, String> {
  List<RootKeyRow> findByOrderByCreateIndexDesc();
}
