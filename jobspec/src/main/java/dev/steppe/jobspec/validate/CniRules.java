package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.SteppeMeta;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.Paths;
import java.util.Set;

/** Rules about CNI networks. */
final class CniRules {
  /** What the reference plugins act on. To them any other argument is only a remark. */
  private static final Set<String> ADDRESSING = Set.of("IP", "MAC", "GATEWAY");

  private CniRules() {}

  static void check(Network network, BlockContext at) {
    network
        .cniName()
        .filter(name -> !Network.Cni.NAME.matcher(name).matches())
        .ifPresent(name ->
            at.error(
                "mode",
                "must name a network after cni/ in letters, digits, \"_\", \".\" and \"-\", not "
                    + Paths.quote(name)));
    for (BlockContext block : at.children("cni")) {
      var cni = (Network.Cni) block.block();
      cni.args()
          .forEach((name, value) ->
              Network.Cni.flaw(name, value).ifPresent(flaw -> block.error("args", flaw)));
      if (network.cniName().isPresent()) {
        sharedAddress(cni, block);
      } else if (cni.args().keySet().stream().anyMatch(ADDRESSING::contains)) {
        block.error("args", "can set an address only in a network whose mode is cni/NAME");
      } else if (!cni.args().isEmpty()) {
        block.warn("args", "has no effect: only a network whose mode is cni/NAME runs plugins");
      }
    }
  }

  private static void sharedAddress(Network.Cni cni, BlockContext at) {
    TaskGroup group = at.group();
    boolean several =
        group.count() > 1
            || SteppeMeta.surge(at.job(), group).orElse(0) > 0
            || (group.update() != null && group.update().canary() > 0);
    for (String name : cni.fixedAddresses()) {
      if (several && !cni.args().getOrDefault(name, "").contains("${")) {
        at.warn(
            "args",
            "gives every instance the same %s, but with its count, canaries or surge the group runs several at once"
                .formatted(name));
      }
    }
  }
}
