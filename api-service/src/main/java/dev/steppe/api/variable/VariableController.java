package dev.steppe.api.variable;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.wire.variable.VariableRequest;
import dev.steppe.wire.variable.VariableView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.VARIABLE_USERS)
@RestController
@Tag(name = "Variables")
class VariableController {
  private static final String ONE = "/v1/var/{*path}";

  private final BlockingReads reads;
  private final Variables variables;
  private final VariableLocks locks;

  VariableController(BlockingReads reads, Variables variables, VariableLocks locks) {
    this.reads = reads;
    this.variables = variables;
    this.locks = locks;
  }

  @GetMapping("/v1/vars")
  @Operation(summary = "List variables, without their items")
  ResponseEntity<List<VariableView>> listVariables(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Variables.ALL,
        () ->
            locks.shown(
                variables.list(query.read().scope().listed(), query.prefix()).stream()
                    .filter(it -> caller.can(VariableCapability.LIST, it.namespace(), it.path()))
                    .toList(),
                caller),
        variable -> variable.namespace() + " " + variable.path());
  }

  @GetMapping(ONE)
  @Operation(summary = "Read a variable")
  ResponseEntity<VariableView> readVariable(
      @PathVariable String path, ReadQuery query, Caller caller, HttpServletResponse response) {
    String namespace = query.scope().namespace();
    String name = name(path);
    caller.require(VariableCapability.READ, namespace, name);
    long index = reads.await(query, Variables.topic(namespace, name));
    return variables
        .find(namespace, name)
        .map(variable -> Responses.at(index, locks.shown(List.of(variable), caller).getFirst()))
        .orElseThrow(() -> {
          // Lets a client block until the variable is made.
          response.setHeader("X-Nomad-Index", Long.toString(index));
          return Refusal.notFound("variable");
        });
  }

  @WriteMapping(ONE)
  @Operation(summary = "Make or replace a variable; with cas, only if that is its ModifyIndex")
  ResponseEntity<VariableView> putVariable(
      @PathVariable String path,
      @RequestParam(required = false) @Nullable Long cas,
      @Parameter(description = "If present, takes the variable's lock.")
          @RequestParam(name = "lock-acquire", required = false)
          @Nullable String acquire,
      @Parameter(description = "If present, renews the lock of that `Lock.ID`.")
          @RequestParam(name = "lock-renew", required = false)
          @Nullable String renew,
      @Parameter(description = "If present, gives up the lock of that `Lock.ID`.")
          @RequestParam(name = "lock-release", required = false)
          @Nullable String release,
      @RequestBody VariableRequest body,
      NamespaceScope scope,
      Caller caller) {
    String namespace = scope.namespace();
    String name = name(path);
    caller.require(VariableCapability.WRITE, namespace, name);
    if (Stream.of(cas, acquire, renew, release).filter(Objects::nonNull).count() > 1) {
      throw Refusal.invalid("Give only one of cas, lock-acquire, lock-renew and lock-release.");
    }
    var lock = LockRequest.of(body.lock());
    Map<String, String> items = RequestFields.map(body.items());
    Variables.Written written;
    if (acquire != null) {
      written = locks.acquire(namespace, name, items, lock);
    } else if (renew != null) {
      written = locks.renew(namespace, name, lock.holder());
    } else if (release != null) {
      RequestFields.refuse("With lock-release, Items", items);
      written = locks.release(namespace, name, lock.holder());
    } else if (!lock.holder().isEmpty()) {
      written = locks.put(namespace, name, items, cas, lock.holder());
    } else {
      RequestFields.refuse("Without lock-acquire, a Lock that has no ID", body.lock());
      written = variables.put(namespace, name, items, cas);
    }
    return answer(written, HttpStatus.OK, caller);
  }

  @DeleteMapping(ONE)
  @Operation(summary = "Purge a variable; with cas, only if that is its ModifyIndex")
  ResponseEntity<VariableView> purgeVariable(
      @PathVariable String path,
      @RequestParam(required = false) @Nullable Long cas,
      NamespaceScope scope,
      Caller caller) {
    caller.require(VariableCapability.DESTROY, scope.namespace(), name(path));
    return answer(
        variables.purge(scope.namespace(), name(path), cas), HttpStatus.NO_CONTENT, caller);
  }

  private static ResponseEntity<VariableView> answer(
      Variables.Written write, HttpStatus success, Caller caller) {
    VariableView variable = write.variable();
    // A conflict answers with the variable that is there, which a writer need not be allowed to
    // read.
    boolean showsItems =
        write.applied()
            || caller.can(VariableCapability.READ, variable.namespace(), variable.path());
    HttpStatus status = write.applied() ? success : HttpStatus.CONFLICT;
    var answer =
        ResponseEntity.status(status)
            .headers(Responses.at(write.index(), write.variable()).getHeaders());
    return status == HttpStatus.NO_CONTENT
        ? answer.build()
        : answer.body(showsItems ? variable : variable.withItems(null));
  }

  /** The pattern captures the slash before the path too. */
  private static String name(String captured) {
    if (captured.length() <= 1) {
      throw Refusal.invalid("missing variable path");
    }
    return captured.substring(1);
  }
}
