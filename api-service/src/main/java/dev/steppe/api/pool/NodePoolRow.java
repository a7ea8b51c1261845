package dev.steppe.api.pool;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "node_pool")
class NodePoolRow extends DocumentRow<NodePool> {
  @Id String name = "";

  NodePoolRow() {
    super(NodePool.class);
  }
}
