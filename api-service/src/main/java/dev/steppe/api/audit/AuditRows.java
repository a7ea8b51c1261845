package dev.steppe.api.audit;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface AuditRows extends Repository<AuditRow, Long> {
  @Query(
      """
      FROM AuditRow WHERE id < :before AND :namespace IN (namespace, '*') AND kind IN :kinds
        AND :subject IN (subject, '')
      ORDER BY id DESC\
      """)
  List<AuditRow> findOlder(
      long before, String namespace, List<AuditEvent.Kind> kinds, String subject, Limit limit);
}
