package dev.steppe.cli.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.logging.LoggingSystem;

/** One log for all the roles in this process. */
final class RoleLog {
  private static final String PATTERN =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{40}: %msg%n";
  private static final FileSize ROLL_AT = FileSize.valueOf("20MB");

  private RoleLog() {}

  static void toConsole() {
    use(freshContext(), new ConsoleAppender<>());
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

    use(context, appender);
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

  private static void use(LoggerContext context, OutputStreamAppender<ILoggingEvent> appender) {
    var encoder = new PatternLayoutEncoder();
    encoder.setContext(context);
    encoder.setPattern(PATTERN);
    encoder.setCharset(UTF_8);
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
