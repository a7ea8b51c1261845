package dev.steppe.api.login;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "auth_method")
class AuthMethodRow extends DocumentRow<AuthMethod> {
  @Id String name = "";

  AuthMethodRow() {
    super(AuthMethod.class);
  }
}
