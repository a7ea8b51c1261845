package dev.steppe.core.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.job.Copy;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes the token of a saved plan, and checks it when the plan is applied. A token is {@code
 * FORMAT.BASIS.SIGNATURE}: it carries its basis, so the servers store nothing and can still say
 * what changed.
 */
public final class PlanToken {

  private static final String FORMAT = "v1";

  private static final JsonMapper JSON = JsonMapper.shared();

  private final byte[] key;

  /** Takes the cluster's secret key for plans. */
  public PlanToken(byte[] key) {
    this.key = key.clone();
  }

  /** A token that is safe to show. */
  public String token(PlanBasis basis) {
    String signed = FORMAT + "." + encode(JSON.writeValueAsBytes(blinded(basis)));
    return signed + "." + sign(signed);
  }

  /** Why the plan that a token stands for cannot be applied now; empty if it can. */
  public List<String> differences(String token, PlanBasis fresh) {
    String[] parts = token.split("\\.", -1);
    if (!parts[0].equals(FORMAT) && parts[0].matches("v[0-9]{1,4}")) {
      return List.of(
          "The plan's digest has format %s, which this server cannot read.".formatted(parts[0]));
    }
    if (parts.length != 3
        || !MessageDigest.isEqual(
            sign(parts[0] + "." + parts[1]).getBytes(UTF_8), parts[2].getBytes(UTF_8))) {
      return List.of("The plan's digest is damaged, or was made by another cluster.");
    }
    return JSON.readValue(Base64.getUrlDecoder().decode(parts[1]), PlanBasis.class)
        .differences(blinded(fresh));
  }

  /** A plain digest beside the masked job would let a reader of the plan guess at its secrets. */
  private PlanBasis blinded(PlanBasis basis) {
    // Its reader may have no right to know whom it evicts, either.
    String evicted = basis.evicted().isEmpty() ? "" : sign("evicted " + basis.evicted());
    return Copy.with(
        Copy.with(basis, PlanBasis::job, sign("job " + basis.job())), PlanBasis::evicted, evicted);
  }

  private String sign(String text) {
    return encode(new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(text));
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
