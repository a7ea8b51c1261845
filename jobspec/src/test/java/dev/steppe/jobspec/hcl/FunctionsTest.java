package dev.steppe.jobspec.hcl;

import static dev.steppe.jobspec.hcl.Evaluate.errors;
import static dev.steppe.jobspec.hcl.Evaluate.text;
import static dev.steppe.jobspec.hcl.Evaluate.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import at.favre.lib.crypto.bcrypt.BCrypt;
import dev.steppe.jobspec.hcl.value.Value;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link RecordedAnswersTest} cannot cover: the disk, secrets, and where Steppe does more. */
class FunctionsTest {
  private static final Inputs DISK = Evaluate.noInputs().withFiles(new MemoryDisk());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          file("motd.txt")                              | "é $${x}\\r\\n"
          filebase64("logo.bin")                        | "/wA="
          [fileexists("motd.txt"), fileexists("none")]  | [true, false]
          fileset("conf", "**")                         | [".hidden", "a.txt", "sub/b.txt"]
          fileset("conf/", "*")                         | [".hidden", "a.txt"]
          fileset(".", "conf/{a,sub/b}.txt")            | ["conf/a.txt", "conf/sub/b.txt"]
          fileset("", "**/[a-b].t?t")                   | ["conf/a.txt", "conf/sub/b.txt"]
          fileset("none", "*")                          | []
          [for p in ["a", "/a/b/", "", "a/../b/c"] : dirname(p)] | [".", "/a/b", ".", "b"]
          [for p in ["/", "", "a/b/"] : basename(p)]    | ["/", ".", "b"]
          [pathexpand("~/.ssh"), pathexpand("a/~"), abspath("a")] | ["/home/ops/.ssh", "a/~", "/jobs/a"]
          """)
  void fileFunctionsUseTheDiskTheyAreGiven(String expression, String expected) {
    assertThat(HclWriter.value(value(expression, DISK), 0)).isEqualTo(expected);
  }

  @Test
  void aFileThatCannotBeReadIsNamed() {
    assertThat(errors(Evaluate.document("a = file(\"none\")\nb = file(\"logo.bin\")", DISK)))
        .satisfiesExactly(
            missing -> assertThat(missing).contains("there is no file none"),
            binary -> assertThat(binary).contains("filebase64"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "abspath(p)",
        "basename(p)",
        "dirname(p)",
        "file(p)",
        "filebase64(p)",
        "fileexists(p)",
        "fileset(p, p)",
        "pathexpand(p)"
      })
  void withoutADiskEveryFileFunctionIsRefused(String call) {
    assertThat(errors("x = " + call.replace("(p, p)", "(\".\", \"*\")")))
        .singleElement()
        .asString()
        .contains("disabled on the server");
  }

  @Test
  void aBcryptHashVerifies() {
    assertThat(
            BCrypt.verifyer()
                .verify("pässword".toCharArray(), text("bcrypt(\"pässword\", 4)"))
                .verified)
        .isTrue();
  }

  @Test
  @SuppressWarnings(
      "InsecureCryptoUsage") // The padding is the one that rsadecrypt is defined with.
  void rsadecryptUndoesEncryption() throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024);
    KeyPair keys = generator.generateKeyPair();
    Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
    cipher.init(Cipher.ENCRYPT_MODE, keys.getPublic());
    String secret = Base64.getEncoder().encodeToString(cipher.doFinal("héllo".getBytes(UTF_8)));
    byte[] pkcs8 = keys.getPrivate().getEncoded();
    int pkcs8Header = 26;
    String pem =
        "-----BEGIN RSA PRIVATE KEY-----\n"
            + Base64.getMimeEncoder()
                .encodeToString(Arrays.copyOfRange(pkcs8, pkcs8Header, pkcs8.length))
            + "\n-----END RSA PRIVATE KEY-----\n";

    assertThat(text("rsadecrypt(\"" + secret + "\", " + HclWriter.string(pem) + ")"))
        .isEqualTo("héllo");
    assertThat(errors("x = rsadecrypt(\"aGk=\", " + HclWriter.string(pem) + ")"))
        .singleElement()
        .asString()
        .contains("does not decrypt");
  }

  @Test
  void reverseAndLengthAlsoDoWhatNomadsDocumentationSays() {
    assertThat(value("reverse([1, \"a\"])")).isEqualTo(value("[\"a\", 1]"));
    assertThat(value("length({ a = 1 })")).isEqualTo(Value.of(1));
  }

  @Test
  void aLoneCarriageReturnEndsNoRowOfCsv() {
    assertThat(Evaluate.text("csvdecode(\"a\\nx\\ry\")[0].a")).isEqualTo("x\ry");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.*.0.0/16",
        "10.1/16",
        "10.0.0.0/255.0.0.0",
        " 10.0.0.0/8",
        "::00001/64",
        "fe80::%eth0/64"
      })
  void anAddressRangeTakesNoShorthandThatOnlyTheLibraryKnows(String range) {
    assertThat(Evaluate.errors("x = cidrhost(\"" + range + "\", 1)"))
        .singleElement()
        .asString()
        .contains("an address range such as");
  }
}
