package dev.steppe.api.platform.openapi;

import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.UnpagedLists;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.util.List;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;

/**
 * Documents the parameters and headers behind {@link NamespaceScope}, {@link ReadQuery} and {@link
 * ListQuery}.
 */
@Component
class CommonParameters implements OperationCustomizer {

  CommonParameters() {
    SpringDocUtils.getConfig()
        .addRequestWrapperToIgnore(NamespaceScope.class, ReadQuery.class, ListQuery.class);
  }

  @Override
  public Operation customize(Operation operation, HandlerMethod handler) {
    List<Class<?>> arguments = List.of(handler.getMethod().getParameterTypes());
    boolean lists = arguments.contains(ListQuery.class);
    boolean blocks = lists || arguments.contains(ReadQuery.class);
    if (blocks || arguments.contains(NamespaceScope.class)) {
      query(
          operation,
          "namespace",
          new StringSchema(),
          "By default `default`. In a list, `*` means all.");
      query(operation, "region", new StringSchema(), "Only `global` exists.");
    }
    if (blocks) {
      query(operation, "index", int64(), "Wait until the data's index is greater than this.");
      query(
          operation, "wait", new StringSchema(), "The longest wait, such as `30s`; at most `5m`.");
      header(operation, "X-Nomad-Index", int64(), "The `index` with which to wait for a change.");
    }
    if (lists) {
      query(operation, "prefix", new StringSchema(), "Only items whose ID starts with this.");

      query(operation, "per_page", int64(), "The most items to return.");
      query(operation, "next_token", new StringSchema(), "Where the page starts.");
      query(operation, "reverse", new BooleanSchema(), "List in the opposite order.");
      header(
          operation,
          "X-Nomad-NextToken",
          new StringSchema(),
          "The next page's `next_token`, if there is one.");
    }
    if (lists || UnpagedLists.includes(handler.getMethod())) {
      query(operation, "filter", new StringSchema(), "Only items for which this expression holds.");
    }
    labelBodies(operation);
    return operation;
  }

  private static void labelBodies(Operation operation) {
    for (ApiResponse response : operation.getResponses().values()) {
      Content content = response.getContent();
      if (content != null && content.containsKey("*/*")) {
        content.addMediaType("application/json", content.remove("*/*"));
      }
    }
    var text = new Content().addMediaType("text/plain", new MediaType().schema(new StringSchema()));
    operation
        .getResponses()
        .addApiResponse(
            "default",
            new ApiResponse().description("An error, as plain text that says why.").content(text));
  }

  private static void query(
      Operation operation, String name, Schema<?> schema, String description) {
    operation.addParametersItem(
        new QueryParameter().name(name).schema(schema).description(description));
  }

  private static Schema<?> int64() {
    return new IntegerSchema().format("int64");
  }

  private static void header(
      Operation operation, String name, Schema<?> schema, String description) {
    operation
        .getResponses()
        .values()
        .forEach(
            ok -> ok.addHeaderObject(name, new Header().schema(schema).description(description)));
  }
}
