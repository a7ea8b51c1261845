package dev.steppe.jobspec.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.template.TemplateQuery.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class VaultBuiltinsTest {
  private final List<TemplateQuery> asked = new ArrayList<>();

  @Test
  void numbersAndNestedValuesComeOutAsTheyWereStored() {
    String answer =
        "{'lease_duration': 60, 'data': {'data': {'id': 12345678901234567890, 'port': 5432, 'rate': 12345678.5, 'list': ['a']}}}";

    assertThat(
            render(
                "{{ with secret 'kv/a' }}{{ .LeaseDuration }} {{ .Data.data.id }} {{ .Data.data.port }} {{ .Data.data.rate | toJSON }} {{ .Data.data.list | toJSON }}{{ end }}",
                answer))
        .isEqualTo("60 12345678901234567890 5432 12345678.5 [\"a\"]");
  }

  @Test
  void argumentsMakeAWriteAndAQueryStringDoesNot() {
    render(
        "{{ secret '/kv/a/?version=2' }}{{ secret 'pki/issue/x' 'common_name=a=b' }}",
        "{'data': {}}");

    assertThat(asked)
        .containsExactly(
            new TemplateQuery(Kind.SECRET, "kv/a", Map.of("version", "2")),
            new TemplateQuery(Kind.SECRET_WRITE, "pki/issue/x", Map.of("common_name", "a=b")));
  }

  @Test
  void aCertificatesPartsEndInOneNewline() {
    assertThat(
            render(
                "{{ with pkiCert 'pki/issue/x' }}{{ .Cert }}{{ .Data.Key }}{{ .CA }}{{ end }}",
                "{'data': {'certificate': 'C', 'private_key': 'K\\n', 'issuing_ca': 'A'}}"))
        .isEqualTo("C\nK\nA\n");
  }

  @Test
  void aMissingSecretIsWaitedForAndAnEmptyFolderIsNot() {
    assertThat(render("{{ with secret 'kv/a' }}{{ .Data.x }}{{ end }}", "null"))
        .isEqualTo("WAITING [secret \"kv/a\"]");
    assertThat(render("{{ secrets 'kv' }}", "null")).isEqualTo("[]");
    assertThat(render("{{ secrets 'kv' }}", "{'data': {'keys': ['b', 'a/']}}")).isEqualTo("[a/ b]");
  }

  @Test
  void whatIsWrittenIsNeverNamed() {
    assertThat(render("{{ secret 'transit/encrypt/k' 'plaintext=hunter2' }}", "null"))
        .startsWith("WAITING")
        .doesNotContain("hunter2");
    assertThat(render("{{ secret 'transit/encrypt/k' 'hunter2' }}", "null"))
        .contains("KEY=VALUE")
        .doesNotContain("hunter2");
  }

  private String render(String text, String answer) {
    return Recorded.outcome(
        text.replace('\'', '"'),
        query -> {
          asked.add(query);
          return Optional.of(JsonMapper.shared().readTree(answer.replace('\'', '"')));
        });
  }
}
