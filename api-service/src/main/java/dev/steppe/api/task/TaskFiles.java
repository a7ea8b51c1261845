package dev.steppe.api.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.task.NodeResponses.AllocFileInfo;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.wire.json.WireJson;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Reads an allocation's folder through its node, which confines each path. The caller checks
 * access.
 */
@Component
public class TaskFiles {
  private static final int LARGEST_LISTING = 4 << 20;

  private final NodeProxy proxy;

  TaskFiles(NodeProxy proxy) {
    this.proxy = proxy;
  }

  public AllocFileInfo describe(Allocation allocation, String path) throws InterruptedException {
    return proxy.get(allocation.node(), target("stat", allocation, path), AllocFileInfo.class);
  }

  public List<AllocFileInfo> list(Allocation allocation, String path) throws InterruptedException {
    byte[] entries =
        proxy.getBytes(allocation.node(), target("ls", allocation, path), LARGEST_LISTING);
    if (entries.length == LARGEST_LISTING) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, "This folder has too many entries to show. Use steppe alloc fs.");
    }
    return List.of(WireJson.client().readValue(entries, AllocFileInfo[].class));
  }

  public byte[] start(Allocation allocation, String path, int bytes) throws InterruptedException {
    return proxy.getBytes(
        allocation.node(), target("readat", allocation, path) + "&limit=" + bytes, bytes);
  }

  /** Answers with the whole file, under a type that no browser takes for a page. */
  public void send(Allocation allocation, String path, HttpServletResponse response)
      throws InterruptedException {
    proxy.forward(
        allocation.node(), target("cat", allocation, path), HttpRequest.newBuilder(), response);
  }

  private static String target(String operation, Allocation allocation, String path) {
    return "/v1/client/fs/%s/%s?path=%s"
        .formatted(operation, allocation.id(), URLEncoder.encode(path, UTF_8));
  }
}
