package dev.steppe.api.namespace;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface QuotaRows extends ListCrudRepository<QuotaRow, String> {
  List<QuotaRow> findByOrderByName();
}
