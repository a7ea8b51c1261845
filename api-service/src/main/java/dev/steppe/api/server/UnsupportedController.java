package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import io.swagger.v3.oas.annotations.Hidden;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/**
 * Names the parts of Nomad's API that Steppe does not have, so that no client mistakes them for a
 * missing object.
 */
@Hidden
@Allow(Who.ANYONE)
@RestController
class UnsupportedController {

  @RequestMapping("/v1/acl/identity/**")
  void identities() {
    throw unsupported(
        "Client introduction tokens are not supported. Nodes join with a token of type node.");
  }

  @RequestMapping({"/v1/volumes/snapshot", "/v1/volumes/external"})
  void snapshots() {
    throw unsupported(
        "Managing snapshots and listing a provider's volumes are not supported. Use the provider's own tools.");
  }

  @RequestMapping({"/v1/operator/raft/**", "/v1/operator/autopilot/**"})
  void raft() {
    throw unsupported(
        "Steppe has no Raft: its servers are equals that share PostgreSQL. List them with `server members`.");
  }

  @RequestMapping({"/v1/agent/join", "/v1/agent/force-leave", "/v1/agent/keyring/**"})
  void gossip() {
    throw unsupported(
        "Steppe has no gossip: a server joins by using the same database, and leaves by stopping.");
  }

  @RequestMapping("/v1/agent/servers")
  void serverList() {
    throw unsupported(
        "A node's servers are a setting, -server of `steppe agent`. List the servers with `server members`.");
  }

  @RequestMapping("/v1/operator/snapshot")
  void stateSnapshots() {
    throw unsupported(
        "Steppe's state is in PostgreSQL. Back it up with pg_dump, together with the variables key.");
  }

  @RequestMapping({"/v1/operator/license", "/v1/operator/utilization"})
  void license() {
    throw unsupported(
        "Steppe has no license to manage or report on. /v1/metrics counts its nodes and jobs.");
  }

  @RequestMapping("/v1/sentinel/**")
  void sentinel() {
    throw unsupported(
        "Sentinel is not supported. Use a namespace's quota, its allowed drivers and pools, and approval.");
  }

  @RequestMapping({"/v1/recommendation", "/v1/recommendation/**", "/v1/recommendations/**"})
  void recommendations() {
    throw unsupported(
        "Recommendations are not supported. See what tasks use in /v1/metrics, and edit the job's resources.");
  }

  @RequestMapping("/v1/client/identity/**")
  void nodeIdentity() {
    throw unsupported(
        "A node has a secret that does not expire, and no identity token. Void the secret with `steppe node purge NODE`.");
  }

  @RequestMapping("/v1/client/allocation/{id}/pause")
  void pause() {
    throw unsupported("Pausing a task is not supported. Scale its group to 0, or stop its job.");
  }

  @RequestMapping("/v1/deployment/unblock/**")
  void unblock() {
    throw unsupported(
        "A cluster is one region, so no deployment waits for another. See what it waits for with `steppe job status`.");
  }

  @RequestMapping("/v1/agent/monitor/export")
  void logExport() {
    throw unsupported(
        "Exporting old logs is not supported. Follow new lines with `monitor`, or read the machine's journal.");
  }

  @RequestMapping({"/v1/agent/pprof/**", "/v1/agent/host"})
  void profiles() {
    throw unsupported(
        "Steppe runs on a JVM, and has none of Go's profiles. Use `steppe doctor`, and jcmd on the machine.");
  }

  @RequestMapping("/v1/system/reconcile/summaries")
  void summaries() {
    throw unsupported(
        "There is nothing to reconcile: a job's summary is counted afresh for each `job status`.");
  }

  @DeleteMapping("/v1/evaluations")
  void evaluations() {
    throw unsupported(
        "Evaluations are records of decisions, and never pile up as work. `system gc` deletes old ones.");
  }

  @DeleteMapping("/v1/operator/keyring/key/{id}")
  void rootKeys() {
    throw unsupported(
        "An old key needs no removing: `operator root keyring rotate` leaves nothing encrypted with it.");
  }

  private static ResponseStatusException unsupported(String message) {
    return new ResponseStatusException(HttpStatus.NOT_IMPLEMENTED, message);
  }
}
