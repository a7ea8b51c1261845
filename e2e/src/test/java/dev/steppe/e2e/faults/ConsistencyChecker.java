package dev.steppe.e2e.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One job's acknowledged writes, and the checker of what is read of that job. */
final class ConsistencyChecker {
  record Write(String tag, long version, long index, Instant acknowledged) {}

  /** An answer to a blocking query. */
  record Read(Instant sent, long askedIndex, long index, long version) {}

  private final String job;
  private final NavigableMap<Long, Write> byVersion = new TreeMap<>();
  private final List<Read> reads = new ArrayList<>();

  ConsistencyChecker(String job) {
    this.job = job;
  }

  /** A job's writes are made one after another, so a version that comes again was lost. */
  synchronized void acknowledged(Write write) {
    Violation.unless(
        byVersion.ceilingKey(write.version()) == null,
        "A write of %s was lost: %s follows %s",
        job,
        write,
        byVersion.lastEntry());
    byVersion.put(write.version(), write);
  }

  synchronized void answered(Read read) {
    reads.add(read);
  }

  synchronized int writeCount() {
    return byVersion.size();
  }

  synchronized int readCount() {
    return reads.size();
  }

  /** Every acknowledged write must be among the stored versions, given here by their tags. */
  synchronized void checkStored(Map<Long, String> stored) {
    byVersion.forEach((version, write) ->
        Violation.unless(
            write.tag().equals(stored.get(version)),
            "A write of %s was lost: %s is stored as %s",
            job,
            write,
            stored.get(version)));
  }

  /** An answer must show each write that its index covers, or that came before its question. */
  synchronized void checkReads() {
    for (Read read : reads) {
      Violation.unless(
          read.index() >= read.askedIndex(), "The index of %s went back: %s", job, read);
      Map.Entry<Long, Write> next = byVersion.higherEntry(read.version());
      if (next != null) {
        Write unseen = next.getValue();
        Violation.unless(
            unseen.index() > read.index(), "A query of %s missed %s: %s", job, unseen, read);
        Violation.unless(
            unseen.acknowledged().isAfter(read.sent()),
            "A query of %s is older than %s: %s",
            job,
            unseen,
            read);
      }
    }
  }
}
