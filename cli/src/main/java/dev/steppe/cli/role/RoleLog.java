package dev.steppe.cli.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import dev.steppe.dev.process.SetupException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.logging.logback.StructuredLogEncoder;
import org.springframework.core.env.Environment;

/** One log for all the roles in this process. */
final class RoleLog {
  static final String FORMAT = "logging.structured.format.console";

  private static final String PATTERN =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{40}: %msg%n";
  private static final FileSize ROLL_AT = FileSize.valueOf("20MB");

  private RoleLog() {}

  /** Follows Spring Boot's {@code logging.level} and {@code logging.structured} settings. */
  static void toConsole(RoleSettings settings) {
    LoggerContext context = freshContext();
    Encoder<ILoggingEvent> encoder =
        settings
            .get(FORMAT)
            .map(format -> structured(context, format, settings))
            .orElseGet(RoleLog::plain);
    use(context, new ConsoleAppender<>(), encoder);
    // It would print a stack trace for a failure to start, which is reported in one line.
    context.getLogger(SpringApplication.class).setLevel(Level.OFF);
    // They would print one for each connection, query and health check that meets an outage of the
    // database.
    Stream.of(
            "com.zaxxer.hikari.pool",
            "org.hibernate.orm.jdbc.error",
            "org.springframework.boot.jdbc.health")
        .forEach(name -> context.getLogger(name).setLevel(Level.ERROR));
    Binder.get(settings.environment())
        .bind("logging.level", Bindable.mapOf(String.class, String.class))
        .ifBound(levels ->
            levels.forEach((name, level) -> context.getLogger(name).setLevel(level(level))));
  }

  /** Says that the role is ready, in the log's own format. */
  static void ready(String message) {
    LoggerFactory.getLogger("steppe").info(message);
  }

  /** The file is kept to two generations. */
  static void toFile(Path file) {
    LoggerContext context = freshContext();
    var appender = new RollingFileAppender<ILoggingEvent>();
    appender.setFile(file.toString());

    var generations = new FixedWindowRollingPolicy();
    generations.setContext(context);
    generations.setParent(appender);
    generations.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
    generations.setMaxIndex(1);
    generations.start();
    appender.setRollingPolicy(generations);

    var bySize = new SizeBasedTriggeringPolicy<ILoggingEvent>();
    bySize.setContext(context);
    bySize.setMaxFileSize(ROLL_AT);
    bySize.start();
    appender.setTriggeringPolicy(bySize);

    use(context, appender, plain());
  }

  private static Level level(String name) {
    // YAML reads "off" as false.
    Level level = Level.toLevel(name.equals("false") ? "off" : name, null);
    if (level == null) {
      throw new SetupException("\"%s\" is not a log level, such as info or debug.".formatted(name));
    }
    return level;
  }

  private static Encoder<ILoggingEvent> structured(
      LoggerContext context, String format, RoleSettings settings) {
    context.putObject(Environment.class.getName(), settings.environment());
    var encoder = new StructuredLogEncoder();
    encoder.setFormat(format);
    return encoder;
  }

  private static Encoder<ILoggingEvent> plain() {
    var encoder = new PatternLayoutEncoder();
    encoder.setPattern(PATTERN);
    encoder.setCharset(UTF_8);
    return encoder;
  }

  private static LoggerContext freshContext() {
    // Otherwise Spring Boot would set logging up again, in its own way.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    var context = (LoggerContext) LoggerFactory.getILoggerFactory();
    context.reset();
    return context;
  }

  private static void use(
      LoggerContext context,
      OutputStreamAppender<ILoggingEvent> appender,
      Encoder<ILoggingEvent> encoder) {
    encoder.setContext(context);
    encoder.start();
    appender.setContext(context);
    appender.setEncoder(encoder);
    appender.start();

    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
    if (System.getenv("STEPPE_DEBUG") != null) {
      context.getLogger("dev.steppe").setLevel(Level.DEBUG);
    }
  }
}
