package dev.steppe.cli.role;

import dev.steppe.wire.protocol.ServerLookup;
import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The kinds of value that the roles' flags take. */
final class FlagTypes {
  private FlagTypes() {}

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 1, 65_535);
    }
  }

  static final class Amount implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 1, Integer.MAX_VALUE);
    }
  }

  static final class NodeCount implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 0, 100);
    }
  }

  /** An HTTP address. Like Consul's own CLI, it reads a bare host and port as plain HTTP. */
  static final class Address implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      try {
        var address =
            new URI((text.contains("://") ? text : "http://" + text).replaceAll("/$", ""));
        if (address.getHost() != null
            && address.getUserInfo() == null
            && address.getPath().isEmpty()
            && address.getScheme().matches("https?")) {
          return address;
        }
      } catch (URISyntaxException malformed) {
        // Refused below, in the same words as any other bad address.
      }
      throw new TypeConversionException("expected an address such as http://127.0.0.1:8500");
    }
  }

  /** An HTTP address, or {@code consul://SERVICE}. */
  static final class Server implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      return ServerLookup.of(text).isPresent() ? URI.create(text) : new Address().convert(text);
    }
  }

  static final class Host implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[A-Za-z0-9.-]+|(\\p{XDigit}*:){2,}[\\p{XDigit}.]+")) {
        throw new TypeConversionException("expected a host's name or an IP address, with no port");
      }
      return text;
    }
  }

  private static int within(String text, int least, int most) {
    if (text.matches("\\d{1,10}")) {
      long number = Long.parseLong(text);
      if (number >= least && number <= most) {
        return (int) number;
      }
    }
    throw new TypeConversionException(
        "\"%s\" is not a whole number from %d to %d".formatted(text, least, most));
  }
}
