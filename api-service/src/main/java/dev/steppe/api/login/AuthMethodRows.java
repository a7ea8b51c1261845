package dev.steppe.api.login;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface AuthMethodRows extends ListCrudRepository<AuthMethodRow, String> {
  List<AuthMethodRow> findByOrderByName();
}
