package dev.steppe.api.platform.openapi;

import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.io.IOException;
import java.util.Properties;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.stereotype.Component;

/** Describes schemas, properties and parameters from one file, to keep the wire records short. */
@Component
class Descriptions {
  private final Properties texts;

  Descriptions() throws IOException {
    texts =
        PropertiesLoaderUtils.loadProperties(
            new ClassPathResource("openapi-descriptions.properties"));
  }

  void addTo(OpenAPI api) {
    api.getComponents().getSchemas().forEach(this::describeSchema);
    api.getPaths()
        .forEach((path, item) -> item.readOperations().forEach(it -> describeParameters(path, it)));
  }

  private void describeSchema(String name, Schema<?> schema) {
    schema.setDescription(texts.getProperty(name, schema.getDescription()));
    if (schema.getProperties() != null) {
      schema.getProperties().replaceAll((field, property) -> described(name, field, property));
    }
  }

  private Schema<?> described(String owner, String field, Schema<?> property) {
    if (property.getDescription() != null) {
      return property;
    }
    // A copy, because Swagger gives properties of one type the same object.
    Schema<?> copy = Json31.mapper().convertValue(property, Schema.class);
    copy.setDescription(texts.getProperty(owner + "." + field, texts.getProperty("*." + field)));
    return copy;
  }

  private void describeParameters(String path, Operation operation) {
    if (operation.getParameters() == null) {
      return;
    }
    for (Parameter parameter : operation.getParameters()) {
      String under = path;
      while (parameter.getDescription() == null && !under.isEmpty()) {
        parameter.setDescription(texts.getProperty(under + "?" + parameter.getName()));
        under = under.substring(0, under.lastIndexOf('/'));
      }
    }
  }
}
