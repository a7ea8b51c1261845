package dev.steppe.api.platform.openapi;

import dev.steppe.jobspec.render.JobJsonSchema;
import dev.steppe.wire.json.WireJson;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.info.License;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The parts of the document that no route gives. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
  private static final String TOKEN = "token";
  private static final String CONVENTIONS =
      """
      Nomad's /v1 API, with extra fields and the routes under /v1/steppe/. Durations are \
      nanoseconds. Every PUT can also be sent as a POST.

      **Errors** are plain text: 400 for an invalid request or job, 403 without the right token, \
      404 for no such object, 409 if the state does not allow the request, 413 for a body over \
      8 MiB, 429 while the server is overloaded, 500 for a fault or a stale `EnforceIndex`, 501 \
      for a part of Nomad's API that Steppe lacks, and 503 while the database or a node does not \
      answer. 429 and 503 come with `Retry-After`.

      **Paging:** give a list `per_page`. While there is more, its answer has \
      `X-Nomad-NextToken`; pass that as `next_token`.

      **Watching:** pass an answer's `X-Nomad-Index` as `index`, and the read waits for a change.\
      """;

  @Bean
  OpenAPI steppeApi() {
    return new OpenAPI()
        .addServersItem(new Server().url("/"))
        .schemaRequirement(
            TOKEN,
            new SecurityScheme()
                .type(SecurityScheme.Type.APIKEY)
                .in(SecurityScheme.In.HEADER)
                .name("X-Nomad-Token")
                .description("A token's secret. It may also be sent as a Bearer token."))
        .addSecurityItem(new SecurityRequirement().addList(TOKEN))
        .info(
            new Info()
                .title("Steppe")
                .version("v1")
                .license(new License().name("Apache-2.0").identifier("Apache-2.0"))
                .description(CONVENTIONS));
  }

  @Bean
  OpenApiCustomizer describedSchemas(Descriptions descriptions) {
    return api -> {
      addJobSchemas(api);
      descriptions.addTo(api);
    };
  }

  /** The job and its blocks, from the declarations of their fields. */
  private static void addJobSchemas(OpenAPI api) {
    JobJsonSchema.schemas(Components.COMPONENTS_SCHEMAS_REF)
        .forEach((name, schema) ->
            api.schema(
                name,
                Json31.mapper()
                    .convertValue(WireJson.client().treeToValue(schema, Map.class), Schema.class)));
  }

  /** Shows each write once, so that a generated client has one method for it. */
  @Bean
  OpenApiCustomizer writesAsPutOnly() {
    return api ->
        api.getPaths().values().stream()
            .filter(path -> path.getPut() != null && path.getPost() != null)
            .forEach(path -> {
              path.setPost(null);
              path.getPut()
                  .setOperationId(path.getPut().getOperationId().replaceFirst("_\\d+$", ""));
            });
  }
}
