package dev.steppe.agent.host;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.core.cluster.NodeDevice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads a machine's GPUs from the report of {@code nvidia-smi -q -x}. */
final class NvidiaSmi {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** What CUDA opens besides a GPU's own file. */
  private static final List<String> SHARED_FILES =
      List.of("/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia-uvm-tools");

  /** Where the report has each attribute, by the names that Nomad gives them. */
  private static final Map<String, String> ATTRIBUTES =
      Map.of(
          "memory",
          "fb_memory_usage/total",
          "bar1",
          "bar1_memory_usage/total",
          "cores_clock",
          "max_clocks/graphics_clock",
          "memory_clock",
          "max_clocks/mem_clock",
          "persistence_mode",
          "persistence_mode");

  private NvidiaSmi() {}

  /** None if the machine has no such program. */
  static List<NodeDevice> gpus(String program) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(program, "-q", "-x")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException absent) {
      return List.of();
    }
    try {
      byte[] report =
          Timeouts.within(
              PATIENCE,
              () -> {
                byte[] all = process.getInputStream().readAllBytes();
                process.waitFor();
                return all;
              });
      if (process.exitValue() != 0) {
        throw new IOException("it exited with code " + process.exitValue());
      }
      return read(report);
    } catch (TimeoutException e) {
      throw new IOException("it did not answer in time", e);
    } finally {
      process.destroyForcibly();
    }
  }

  static List<NodeDevice> read(byte[] report) throws IOException {
    Element root = parse(report);
    NodeList gpus = root.getElementsByTagName("gpu");
    return IntStream.range(0, gpus.getLength())
        .mapToObj(index -> (Element) gpus.item(index))
        // One that is split into instances runs nothing as a whole.
        .filter(gpu -> !text(gpu, "mig_mode/current_mig").equals(Optional.of("Enabled")))
        .flatMap(gpu -> text(gpu, "uuid").map(id -> device(id, gpu, root)).stream())
        .toList();
  }

  private static NodeDevice device(String id, Element gpu, Element root) {
    Map<String, String> attributes = new HashMap<>();
    ATTRIBUTES.forEach(
        (name, place) -> text(gpu, place).ifPresent(value -> attributes.put(name, value)));
    text(root, "driver_version").ifPresent(version -> attributes.put("driver_version", version));
    List<String> paths = new ArrayList<>(SHARED_FILES);
    text(gpu, "minor_number").ifPresent(minor -> paths.addFirst("/dev/nvidia" + minor));
    return new NodeDevice(
        id, "nvidia", "gpu", text(gpu, "product_name").orElse("unknown"), attributes, paths);
  }

  private static Optional<String> text(Element from, String path) {
    Optional<Element> found = Optional.of(from);
    for (String name : path.split("/", -1)) {
      found = found.map(parent -> (Element) parent.getElementsByTagName(name).item(0));
    }
    return found
        .map(element -> element.getTextContent().strip())
        .filter(text -> !text.isEmpty() && !text.equals("N/A"));
  }

  private static Element parse(byte[] report) throws IOException {
    try {
      var factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      // It names a DTD that is installed nowhere.
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      return factory
          .newDocumentBuilder()
          .parse(new ByteArrayInputStream(report))
          .getDocumentElement();
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException("its report cannot be read: " + e.getMessage(), e);
    }
  }
}
