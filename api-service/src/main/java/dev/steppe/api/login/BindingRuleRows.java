package dev.steppe.api.login;

import java.util.List;
import java.util.UUID;
import org.springframework.data.repository.ListCrudRepository;

interface BindingRuleRows extends ListCrudRepository<BindingRuleRow, UUID> {
  List<BindingRuleRow> findByAuthMethod(String name);
}
