package dev.steppe.cli.client;

import dev.steppe.jobspec.text.Durations;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag's duration as job files write one. */
public final class GoDuration implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    return Durations.parse(text)
        .orElseThrow(() ->
            new TypeConversionException(
                "\"%s\" is not a duration such as 30s or 1h15m".formatted(text)));
  }
}
