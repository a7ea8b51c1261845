package dev.steppe.ui.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.task.NodeResponses.AllocFileInfo;
import dev.steppe.api.task.TaskFiles;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.ui.allocation.AllocationAccess;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.RelativeTime;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** A file is shown as text or sent as an attachment, and is never a page of this site. */
@Controller
class FilePagesController {
  private static final int SHOWN_BYTES = 100_000;

  record Place(Link allocation, String path, List<Link> folders, String name) {}

  record Entry(Link link, String size, String mode, RelativeTime modified) {}

  record FolderPage(Place place, Listing<Entry> entries) {}

  /** {@code text} is null if the file is not text. */
  record FilePage(Place place, Entry file, @Nullable String text, boolean cut) {}

  private final AllocationAccess access;
  private final TaskFiles files;
  private final Clock clock;

  FilePagesController(AllocationAccess access, TaskFiles files, Clock clock) {
    this.access = access;
    this.files = files;
    this.clock = clock;
  }

  @GetMapping("/ui/allocations/{id}/files")
  ModelAndView browse(@PathVariable UUID id, @RequestParam(defaultValue = "/") String path)
      throws InterruptedException {
    Allocation allocation = access.require(id, Capability.READ_FS).allocation();
    AllocFileInfo found = files.describe(allocation, path);
    Place place = place(allocation, path);
    if (found.isDir()) {
      List<AllocFileInfo> entries =
          files.list(allocation, path).stream()
              .sorted(
                  Comparator.comparing((AllocFileInfo each) -> !each.isDir())
                      .thenComparing(AllocFileInfo::name))
              .toList();
      return Pages.still(
          "folder",
          new FolderPage(
              place,
              Listing.of(
                  "entries",
                  entries,
                  shown ->
                      shown.stream()
                          .map(each -> entry(id, place.path() + "/" + each.name(), each))
                          .toList())));
    }
    String text =
        String.valueOf(found.contentType()).startsWith("text/")
            ? new String(files.start(allocation, path, SHOWN_BYTES), UTF_8)
            : null;
    return Pages.still(
        "file", new FilePage(place, entry(id, path, found), text, found.size() > SHOWN_BYTES));
  }

  /**
   * A POST, since only a form can carry the browser's key to an answer that is saved as it comes.
   */
  @PostMapping("/ui/allocations/{id}/download")
  void download(
      @PathVariable UUID id,
      @RequestParam(defaultValue = "/") String path,
      HttpServletResponse response)
      throws InterruptedException {
    Allocation allocation = access.require(id, Capability.READ_FS).allocation();
    String name = files.describe(allocation, path).name();
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment()
            .filename(name.replaceAll("\\p{Cntrl}", "_"), UTF_8)
            .build()
            .toString());
    files.send(allocation, path, response);
  }

  private static Place place(Allocation allocation, String path) {
    List<Link> trail = new ArrayList<>(List.of(link(allocation.id(), "Files", "/")));
    String reached = "";
    for (String name : StringUtils.tokenizeToStringArray(path, "/", false, true)) {
      reached += "/" + name;
      trail.add(link(allocation.id(), name, reached));
    }
    Link last = trail.removeLast();
    return new Place(
        new Link(allocation.name(), Links.allocation(allocation.id()).href()),
        reached,
        trail,
        last.text());
  }

  private Entry entry(UUID id, String path, AllocFileInfo file) {
    return new Entry(
        link(id, file.name() + (file.isDir() ? "/" : ""), path),
        file.isDir() ? "" : String.format(Locale.ROOT, "%,d bytes", file.size()),
        file.fileMode(),
        RelativeTime.of(file.modTime(), clock.instant()));
  }

  private static Link link(UUID id, String text, String path) {
    return new Link(text, Links.allocation(id).href() + "/files?path=" + Links.escape(path));
  }
}
