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
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@Allow(Who.VARIABLE_USERS)
@RestController
@Tag(name = "Variables")
class VariableController {
  private static final String ONE = "/v1/var/{*path}";

  private final BlockingReads reads;
  private final Variables variables;

  VariableController(BlockingReads reads, Variables variables) {
    this.reads = reads;
    this.variables = variables;
  }

  @GetMapping("/v1/vars")
  @Operation(summary = "List variables, without their items")
  ResponseEntity<List<VariableView>> listVariables(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Variables.ALL,
        () ->
            variables.list(query.read().scope().listed(), query.prefix()).stream()
                .filter(it -> caller.can(VariableCapability.LIST, it.namespace(), it.path()))
                .toList(),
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
        .map(variable -> Responses.at(index, variable))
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
      @RequestBody VariableRequest body,
      NamespaceScope scope,
      Caller caller,
      HttpServletRequest request) {
    caller.require(VariableCapability.WRITE, scope.namespace(), name(path));
    if (body.lock() != null
        || request.getParameterMap().keySet().stream().anyMatch(key -> key.startsWith("lock-"))) {
      throw new ResponseStatusException(
          HttpStatus.NOT_IMPLEMENTED, "Variable locks are not supported. Use check-and-set.");
    }
    return answer(
        variables.put(scope.namespace(), name(path), RequestFields.map(body.items()), cas),
        HttpStatus.OK,
        caller);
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
