package dev.steppe.benchmarks.load;

/** A client that keeps one blocking query open. */
final class Watcher {
  private final Http api;
  private final String path;
  private volatile long index;

  /** Reads the path once. */
  Watcher(Http api, String path) {
    this.api = api;
    this.path = path;
    this.index = api.get(path).index;
  }

  void start(Crowd crowd) {
    crowd.repeat(() -> index = api.get(path + "?index=" + index).index);
  }

  String path() {
    return path;
  }

  /** The index of the last answer. */
  long index() {
    return index;
  }
}
