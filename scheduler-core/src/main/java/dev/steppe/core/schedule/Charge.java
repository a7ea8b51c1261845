package dev.steppe.core.schedule;

/** CPU and memory that count against a quota. */
public record Charge(long cpuMhz, long memoryMb) {
  public static final Charge NONE = new Charge(0, 0);

  public Charge plus(Charge other) {
    return new Charge(cpuMhz + other.cpuMhz, memoryMb + other.memoryMb);
  }

  Charge times(long count) {
    return new Charge(cpuMhz * count, memoryMb * count);
  }

  Charge max(Charge other) {
    return new Charge(Math.max(cpuMhz, other.cpuMhz), Math.max(memoryMb, other.memoryMb));
  }

  Charge min(Charge other) {
    return new Charge(Math.min(cpuMhz, other.cpuMhz), Math.min(memoryMb, other.memoryMb));
  }

  public boolean exceeds(Charge other) {
    return cpuMhz > other.cpuMhz || memoryMb > other.memoryMb;
  }
}
