package dev.steppe.cli.packaging;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/**
 * Makes {@code steppe-client.jar}, from which the launcher runs client commands. It starts sooner
 * than {@code steppe.jar}: its class path has none of the roles' libraries, each of which the JDK
 * would open in search of service providers, and its copy of picocli suits the class cache.
 */
public final class ClientJar {
  /** Artifact IDs. */
  private static final List<String> LIBRARIES =
      List.of(
          "jobspec",
          "scheduler-core",
          "api-model",
          "dev-services",
          "jackson-annotations",
          "jackson-core",
          "jackson-databind",
          "re2j",
          "snakeyaml",
          "bcrypt",
          "bytes",
          "jspecify");

  private ClientJar() {}

  /** Whether client commands have the jar at this path on their class path. */
  public static boolean uses(String path) {
    return LIBRARIES.stream().anyMatch(library -> isJarOf(library, path));
  }

  /** Takes the path of {@code steppe.jar}, and writes beside it. */
  public static void main(String[] args) throws IOException {
    Path whole = Path.of(args[0]);
    Manifest manifest;
    try (var jar = new JarFile(whole.toFile())) {
      manifest = jar.getManifest();
    }
    Attributes attributes = manifest.getMainAttributes();
    List<String> classPath = List.of(attributes.getValue(Attributes.Name.CLASS_PATH).split(" "));
    attributes.put(
        Attributes.Name.CLASS_PATH,
        classPath.stream().filter(ClientJar::uses).collect(Collectors.joining(" ")));
    Path picocli =
        whole.resolveSibling(
            classPath.stream().filter(jar -> isJarOf("picocli", jar)).findFirst().orElseThrow());
    try (var client =
        new JarOutputStream(
            Files.newOutputStream(whole.resolveSibling("steppe-client.jar")), manifest)) {
      copyClasses(whole, client, UnaryOperator.identity());
      copyClasses(picocli, client, ClientJar::withStackMaps);
    }
  }

  private static boolean isJarOf(String library, String path) {
    return path.matches("(.*/)?" + library + "-\\d[^/]*\\.jar");
  }

  private static void copyClasses(Path from, JarOutputStream to, UnaryOperator<byte[]> change)
      throws IOException {
    try (var jar = new JarFile(from.toFile())) {
      for (JarEntry entry : jar.stream().toList()) {
        if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF/")) {
          to.putNextEntry(new JarEntry(entry.getName()));
          to.write(change.apply(jar.getInputStream(entry).readAllBytes()));
        }
      }
    }
  }

  /** Picocli is compiled for Java 5, and JDK 25 cannot cache a class that has no stack maps. */
  private static byte[] withStackMaps(byte[] old) {
    ClassTransform asJava8 =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    ClassFile files = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
    return files.transformClass(
        files.parse(old),
        asJava8.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
  }
}
