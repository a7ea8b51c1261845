package dev.steppe.api.http.openapi;

import dev.steppe.api.http.json.WireJson;
import dev.steppe.core.job.render.JobJsonSchema;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.info.License;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.servers.Server;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The parts of the document that no route gives. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {

  @Bean
  OpenAPI steppeApi() {
    return new OpenAPI()
        .addServersItem(new Server().url("/"))
        .info(
            new Info()
                .title("Steppe")
                .version("v1")
                .license(new License().name("Apache-2.0").identifier("Apache-2.0"))
                .description(
                    "Nomad's /v1 API, with extra fields and the routes under /v1/steppe/."
                        + " Durations are nanoseconds, and errors are plain text."
                        + " Every PUT can also be sent as a POST."));
  }

  /** The job and its blocks, from the declarations of their fields. */
  @Bean
  OpenApiCustomizer jobSchemas() {
    return api ->
        JobJsonSchema.schemas(Components.COMPONENTS_SCHEMAS_REF)
            .forEach((name, schema) ->
                api.schema(
                    name,
                    Json31.mapper()
                        .convertValue(
                            WireJson.client().treeToValue(schema, Map.class), Schema.class)));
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
