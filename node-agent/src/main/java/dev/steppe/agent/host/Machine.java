package dev.steppe.agent.host;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Facts about this machine, read from the machine alone: no metadata service is ever asked. */
public final class Machine {
  /** For processors that do not tell, as in many virtual machines. */
  private static final long ASSUMED_MHZ = 1000;

  private static final String CPU_INFO = "/proc/cpuinfo";
  private static final String OS_RELEASE = "/etc/os-release";

  private Machine() {}

  static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** The top speed where it is known, since the current one changes from one start to the next. */
  static long coreMhz() {
    return find("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "(\\d+)\\d{3}$")
        .or(() -> find(CPU_INFO, "cpu MHz\\s*: (\\d+)"))
        .map(Long::parseLong)
        .filter(mhz -> mhz > 0)
        .orElse(ASSUMED_MHZ);
  }

  static long memoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  static String hostname() {
    return find("/proc/sys/kernel/hostname", "(.+)").orElseGet(Machine::resolvedHostname);
  }

  /** Under the names, and in the spellings, that Nomad jobs use in constraints. */
  static Map<String, String> attributes() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String kernel = system.startsWith("mac") ? "darwin" : system;
    String arch = System.getProperty("os.arch");
    String version = System.getProperty("os.version");
    Map<String, String> attributes = new TreeMap<>();
    attributes.put("kernel.name", kernel);
    attributes.put("kernel.version", version);
    attributes.put("kernel.arch", arch.equals("amd64") ? "x86_64" : arch);
    attributes.put(
        "cpu.arch", Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(arch, arch));
    attributes.put("cpu.numcores", String.valueOf(cores()));
    attributes.put("cpu.reservablecores", String.valueOf(cores()));
    attributes.put("cpu.frequency", String.valueOf(coreMhz()));
    find(CPU_INFO, "model name\\s*: (.+)").ifPresent(name -> attributes.put("cpu.modelname", name));
    attributes.put("os.name", find(OS_RELEASE, "ID=\"?([^\"\\n]+)").orElse(kernel));
    attributes.put("os.version", find(OS_RELEASE, "VERSION_ID=\"?([^\"\\n]+)").orElse(version));
    attributes.put("unique.hostname", hostname());
    return attributes;
  }

  /** The number that the pattern's first group finds at the start of a line of a system file. */
  public static Optional<Long> number(String file, String pattern) {
    return find(file, pattern).map(Long::valueOf);
  }

  private static String resolvedHostname() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }

  /** The first group of the first line that starts with the pattern. */
  private static Optional<String> find(String file, String pattern) {
    try {
      Matcher line = Pattern.compile("(?m)^" + pattern).matcher(Files.readString(Path.of(file)));
      return line.find() ? Optional.of(line.group(1)) : Optional.empty();
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
