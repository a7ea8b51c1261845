package dev.steppe.api.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.node.Nodes;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.consul.ConsulAgent;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class RetiredAgentsTest {
  @Test
  void anAgentIsForgottenAWeekAfterItsLastUseUnlessANodeNamesIt() {
    TestServer server = TestServer.shared();
    JdbcClient jdbc = server.bean(JdbcClient.class);
    TestNode node = TestNode.join(server, "retired-agents", 1000);
    String named =
        ConsulAgent.of(server.bean(Nodes.class).get(node.id()).node()).orElseThrow().id();
    jdbc.sql(
            """
            INSERT INTO consul_agent
            VALUES (?, '', null, now() - interval '8 days'), ('old', '', null, now() - interval '8 days'),
                   ('recent', '', null, now() - interval '6 days')
            ON CONFLICT (id) DO UPDATE SET asked_at = excluded.asked_at\
            """)
        .param(named)
        .update();

    server.bean(RetiredAgents.class).run();

    assertThat(jdbc.sql("SELECT id FROM consul_agent").query(String.class).list())
        .contains(named, "recent")
        .doesNotContain("old");
  }
}
