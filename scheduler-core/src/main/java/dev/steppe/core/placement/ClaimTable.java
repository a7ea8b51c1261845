package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Claims in order of arrival, to be found by allocation, job, port or core. Each placement copies
 * its node's table, so this is three flat arrays: a copy visits no claim, and nor does a search
 * that finds nothing.
 */
final class ClaimTable {
  // The kinds of key.
  private static final int ALLOCATION = 0;
  private static final int PORT = 1;
  private static final int CORE = 2;

  private static final int SMALLEST = 4;
  private static final int ROW_BITS = 30;
  private static final Claim[] NO_ROWS = {};
  private static final int[] NO_JOBS = {};
  private static final long[] NO_SLOTS = {0};

  /** A removed claim leaves a gap, at which its keys still point, until the next rebuild. */
  private @Nullable Claim[] rows = NO_ROWS;

  /** The hash of each row's job. */
  private int[] jobs = NO_JOBS;

  /** Open addressing: each is a {@link #key} above its row plus one, or zero if it is free. */
  private long[] slots = NO_SLOTS;

  private int usedRows;
  private int usedSlots;
  private int size;

  ClaimTable copy() {
    var copy = new ClaimTable();
    if (size > 0) {
      copy.rows = rows.clone();
      copy.jobs = jobs.clone();
      copy.slots = slots.clone();
      copy.usedRows = usedRows;
      copy.usedSlots = usedSlots;
      copy.size = size;
    }
    return copy;
  }

  boolean isEmpty() {
    return size == 0;
  }

  List<Claim> all() {
    return Arrays.stream(rows, 0, usedRows).filter(Objects::nonNull).toList();
  }

  @Nullable Claim get(UUID allocation) {
    int row = rowOf(allocation);
    return row < 0 ? null : rows[row];
  }

  List<Claim> of(JobKey job) {
    List<Claim> found = new ArrayList<>();
    int hash = job.hashCode();
    for (int row = 0; row < usedRows; row++) {
      Claim claim = jobs[row] == hash ? rows[row] : null;
      if (claim != null && claim.job().equals(job)) {
        found.add(claim);
      }
    }
    return found;
  }

  List<Claim> onPort(int port) {
    return under(key(PORT, port));
  }

  List<Claim> onCore(int core) {
    return under(key(CORE, core));
  }

  /** Adds a claim, or puts it in the place of its allocation's earlier one, which is returned. */
  @Nullable Claim put(Claim claim) {
    int row = rowOf(claim.allocation());
    if (row < 0) {
      append(claim);
      return null;
    }
    Claim before = Objects.requireNonNull(rows[row]);
    rows[row] = claim;
    if (!before.grant().equals(claim.grant()) || !before.job().equals(claim.job())) {
      rebuild();
    }
    return before;
  }

  @Nullable Claim remove(UUID allocation) {
    int row = rowOf(allocation);
    if (row < 0) {
      return null;
    }
    Claim before = rows[row];
    rows[row] = null;
    size--;
    return before;
  }

  private int rowOf(UUID allocation) {
    long key = key(ALLOCATION, allocation.hashCode());
    for (int slot = firstSlot(key); slots[slot] != 0; slot = nextSlot(slot)) {
      Claim claim = claimAt(slot, key);
      if (claim != null && claim.allocation().equals(allocation)) {
        return rowAt(slot);
      }
    }
    return -1;
  }

  private List<Claim> under(long key) {
    List<Claim> found = new ArrayList<>();
    for (int slot = firstSlot(key); slots[slot] != 0; slot = nextSlot(slot)) {
      Claim claim = claimAt(slot, key);
      if (claim != null) {
        found.add(claim);
      }
    }
    return found;
  }

  private void append(Claim claim) {
    if (usedRows == rows.length) {
      makeRoom();
    }
    int row = usedRows++;
    rows[row] = claim;
    jobs[row] = claim.job().hashCode();
    size++;
    index(key(ALLOCATION, claim.allocation().hashCode()), row);
    for (var port : claim.grant().ports()) {
      index(key(PORT, port.value()), row);
    }
    for (var share : claim.grant().tasks().values()) {
      for (int core : share.cores()) {
        index(key(CORE, core), row);
      }
    }
  }

  /** Closes the gaps if they are at least half of the rows, and otherwise adds rows. */
  private void makeRoom() {
    if (usedRows > 0 && 2 * size <= usedRows) {
      rebuild();
    } else {
      rows = Arrays.copyOf(rows, Math.max(SMALLEST, 2 * usedRows));
      jobs = Arrays.copyOf(jobs, rows.length);
    }
  }

  private void rebuild() {
    List<Claim> claims = all();
    rows = new Claim[Math.max(SMALLEST, 2 * size)];
    jobs = new int[rows.length];
    slots = NO_SLOTS;
    usedRows = 0;
    usedSlots = 0;
    size = 0;
    claims.forEach(this::append);
  }

  private void index(long key, int row) {
    if (4 * ++usedSlots > 3 * slots.length) {
      long[] old = slots;
      slots = new long[Math.max(2 * SMALLEST, 2 * old.length)];
      for (long entry : old) {
        if (entry != 0) {
          store(entry);
        }
      }
    }
    store((key << ROW_BITS) | (row + 1));
  }

  private void store(long entry) {
    int slot = firstSlot(entry >> ROW_BITS);
    while (slots[slot] != 0) {
      slot = nextSlot(slot);
    }
    slots[slot] = entry;
  }

  private @Nullable Claim claimAt(int slot, long key) {
    return slots[slot] >> ROW_BITS == key ? rows[rowAt(slot)] : null;
  }

  private int rowAt(int slot) {
    return (int) (slots[slot] & ((1 << ROW_BITS) - 1)) - 1;
  }

  /** Scatters keys that follow each other, such as cores, which would probe in long runs. */
  private int firstSlot(long key) {
    return (int) ((key * 0x9e3779b97f4a7c15L) >>> Integer.SIZE) & (slots.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static long key(int kind, int number) {
    return ((long) number << 2) | kind;
  }
}
