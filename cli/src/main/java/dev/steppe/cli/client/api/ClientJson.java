package dev.steppe.cli.client.api;

import dev.steppe.wire.json.WireJson;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The mapper for requests and answers. Setting it up is much of a short command's time. */
public final class ClientJson {
  private static final class Lazy {
    static final JsonMapper MAPPER =
        WireJson.client().rebuild().addModule(new PlainConstructors()).build();
  }

  private ClientJson() {}

  static JsonMapper mapper() {
    return Lazy.MAPPER;
  }

  /** Sets it up for these types on another core, while the command reads its job. */
  public static void prepare(Class<?> request, Class<?>... answers) {
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          var _ = mapper().writerFor(request);
          List.of(answers).forEach(mapper()::readerFor);
        });
  }
}
