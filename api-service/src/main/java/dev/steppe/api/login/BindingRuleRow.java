package dev.steppe.api.login;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

@Entity
@Table(name = "binding_rule")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class BindingRuleRow extends DocumentRow<BindingRule> {
  @Id UUID id;
  String authMethod;

  BindingRuleRow() {
    super(BindingRule.class);
  }
}
