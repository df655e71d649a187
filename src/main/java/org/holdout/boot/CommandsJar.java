package org.holdout.boot;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFile.ClassHierarchyResolverOption;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Repacks the classes that the JDK's ahead-of-time cache would leave out as they are shipped. */
final class CommandsJar {
  private CommandsJar() {}

  static void write(Path home, Path jar) throws IOException {
    try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      addFolder(UnpackedWar.classes(home), out);
      for (Path library : UnpackedWar.libraries(home)) {
        if (library.getFileName().toString().startsWith("picocli-")) {
          addWithStackMaps(library, out);
        }
      }
    }
  }

  private static void addFolder(Path folder, ZipOutputStream out) throws IOException {
    try (var files = Files.walk(folder)) {
      // No command reads the trained models, which are most of the bytes.
      Path models = folder.resolve("reference-models");
      for (Path file : files.skip(1).filter(each -> !each.startsWith(models)).toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        // Folders too, since Flyway finds the migrations by theirs.
        out.putNextEntry(new ZipEntry(Files.isDirectory(file) ? name + "/" : name));
        if (!Files.isDirectory(file)) {
          Files.copy(file, out);
        }
      }
    }
  }

  /** Picocli is compiled for Java 5, and the cache takes only classes that have stack maps. */
  private static void addWithStackMaps(Path library, ZipOutputStream out) throws IOException {
    var version = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);
    ClassTransform upgrade =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((type, part) -> type.with(part instanceof ClassFileVersion ? version : part));
    try (var zip = new ZipFile(library.toFile());
        var loader = new URLClassLoader(new URL[] {library.toUri().toURL()})) {
      var format =
          ClassFile.of(
              ClassHierarchyResolverOption.of(
                  ClassHierarchyResolver.ofResourceParsing(loader).cached()));
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().startsWith("picocli/") && entry.getName().endsWith(".class")) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          byte[] shipped = zip.getInputStream(entry).readAllBytes();
          out.write(format.transformClass(format.parse(shipped), upgrade));
        }
      }
    }
  }
}
