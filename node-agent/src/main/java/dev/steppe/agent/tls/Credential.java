package dev.steppe.agent.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/** A certificate with its key. New ones use the curve P-256. */
public record Credential(X509Certificate certificate, PrivateKey key) {
  /** How far another machine's clock may lag. */
  private static final Duration CLOCK_SKEW = Duration.ofHours(1);

  private static final int SERIAL_BITS = 127;
  private static final int PEM_LINE = 64;

  public static Credential authority(String name, Instant expiry) {
    return create(name, List.of(), expiry, null);
  }

  /** For a listener whose callers are given this very certificate to trust. */
  public static Credential selfSigned(String host, Instant expiry) {
    return create("Steppe node", List.of(host), expiry, null);
  }

  /** Signs, as an authority, for a listener at these host names and IP addresses. */
  public Credential issue(String name, List<String> hosts, Instant expiry) {
    return create(name, hosts, expiry, this);
  }

  public String certificatePem() {
    try {
      return pem("CERTIFICATE", certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String keyPem() {
    return pem("PRIVATE KEY", key.getEncoded());
  }

  @Override
  public String toString() {
    return certificate.getSubjectX500Principal().getName();
  }

  /** One that names no host is an authority. */
  private static Credential create(
      String name, List<String> hosts, Instant expiry, @Nullable Credential issuer) {
    try {
      var generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      var subject = new X500Principal("CN=" + Rdn.escapeValue(name));
      var builder =
          new JcaX509v3CertificateBuilder(
              issuer == null ? subject : issuer.certificate.getSubjectX500Principal(),
              new BigInteger(SERIAL_BITS, new SecureRandom()),
              Date.from(Instant.now().minus(CLOCK_SKEW)),
              Date.from(expiry),
              subject,
              keys.getPublic());
      builder.addExtension(
          Extension.subjectKeyIdentifier,
          false,
          new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
      if (issuer != null) {
        builder.addExtension(Extension.authorityKeyIdentifier, false, issuer.keyIdentifier());
      }
      restrict(builder, hosts);
      PrivateKey signing = issuer == null ? keys.getPrivate() : issuer.key;
      var signer =
          new JcaContentSignerBuilder(
              signing.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
      X509Certificate made =
          new JcaX509CertificateConverter().getCertificate(builder.build(signer.build(signing)));
      made.verify(issuer == null ? keys.getPublic() : issuer.certificate.getPublicKey());
      return new Credential(made, keys.getPrivate());
    } catch (SignatureException | InvalidKeyException e) {
      throw new IllegalArgumentException(
          "The authority's key does not belong to its certificate.", e);
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalArgumentException("Cannot make a certificate: " + e.getMessage(), e);
    }
  }

  /** As the authority's own certificate states it, since tools derive it in different ways. */
  private AuthorityKeyIdentifier keyIdentifier() throws GeneralSecurityException, IOException {
    byte[] stated = certificate.getExtensionValue(Extension.subjectKeyIdentifier.getId());
    return stated == null
        ? new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate.getPublicKey())
        : new AuthorityKeyIdentifier(
            SubjectKeyIdentifier.getInstance(JcaX509ExtensionUtils.parseExtensionValue(stated))
                .getKeyIdentifier());
  }

  private static void restrict(JcaX509v3CertificateBuilder builder, List<String> hosts)
      throws IOException {
    builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(hosts.isEmpty()));
    if (hosts.isEmpty()) {
      builder.addExtension(
          Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
      return;
    }
    GeneralName[] names =
        hosts.stream()
            .map(host ->
                new GeneralName(
                    IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
            .toArray(GeneralName[]::new);
    builder.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
    builder.addExtension(
        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
    builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
  }

  private static String pem(String label, byte[] content) {
    String lines = Base64.getMimeEncoder(PEM_LINE, "\n".getBytes(US_ASCII)).encodeToString(content);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, lines, label);
  }
}
